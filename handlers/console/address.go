package console

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/resources/db/store"
)

// setAddress takes an address that [ownPage] has passed, and chooses the sandbox that it names.
func (f *frame) setAddress(address string) {
	path, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery) // what cannot be read chooses nothing
	inPath, _, _ := strings.Cut(strings.TrimPrefix(path, "/console/"), "/")
	f.Address = address
	f.chosen = cmp.Or(inPath, query.Get("sandbox"), store.DefaultSandbox)
}

// At is the address of one of the sandbox's screens, with a query of names and values in turn.
func (f *frame) At(path string, query ...string) string { return f.In(f.Sandbox.ID, path, query...) }

// In is [frame.At] for any sandbox.
func (f *frame) In(sandbox, path string, query ...string) string {
	return withQuery(f.Root+"/console/"+sandbox+"/"+path, url.Values{}, query)
}

// Top is the address of the start page or of the specs, which name the chosen sandbox in their query.
func (f *frame) Top(path string, query ...string) string {
	values := url.Values{}
	if f.chosen != store.DefaultSandbox {
		values.Set("sandbox", f.chosen)
	}
	return withQuery(f.Root+path, values, query)
}

// Here is the page's own address, with its query changed.
func (f *frame) Here(query ...string) string {
	return withQuery(f.Root+f.r.URL.EscapedPath(), maps.Clone(f.Query), query)
}

func withQuery(address string, values url.Values, changes []string) string {
	for i := 0; i+1 < len(changes); i += 2 {
		values.Set(changes[i], changes[i+1])
	}
	maps.DeleteFunc(values, func(name string, _ []string) bool { return values.Get(name) == "" })
	return strings.TrimSuffix(address+"?"+values.Encode(), "?")
}

// Asked is a parameter of the query, without the space that pasting leaves around it.
func (f *frame) Asked(name string) string { return strings.TrimSpace(f.Query.Get(name)) }

// A pager leads to the pages of a list on either side. An address is empty where there is none.
type pager struct{ First, Next string }

// Pager takes the cursor of the next page.
func (f *frame) Pager(next string) (p pager) {
	if f.Asked("cursor") != "" {
		p.First = f.Here("cursor", "")
	}
	if next != "" {
		p.Next = f.Here("cursor", next)
	}
	return p
}

// ownPage returns the address if it is the start page or one of a sandbox's screens, so that no form can lead
// elsewhere. The address of a button stands for the screen that has the button.
func ownPage(address, otherwise string) string {
	_, err := url.ParseRequestURI(address)
	path, _, _ := strings.Cut(address, "?")
	rest, isBelow := strings.CutPrefix(path, "/console/")
	sandbox, screen, hasScreen := strings.Cut(rest, "/")
	switch {
	case err != nil:
		return otherwise
	case path == "/":
		return address
	case !isBelow || !hasScreen:
		return otherwise
	case strings.HasPrefix(sandbox, ".") || strings.Contains(screen, ".") || strings.Contains(rest, `\`):
		return otherwise
	case slices.Contains([]string{"save", "load", "copy"}, screen):
		return "/console/" + sandbox + "/controls"
	}
	return address
}
