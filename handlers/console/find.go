package console

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/resources/browse"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/sandbox"
)

type findView struct {
	*frame
	browse.Found
	Text      string
	Sandboxes []*sandbox.Sandbox
	Faults    []fault.Fault
}

func drawFind(f *frame) error {
	f.Source = "" // the page does not update itself, since a search may read all of a sandbox
	v := findView{frame: f}
	for _, v.Text = range readings(f.Asked("q")) {
		if err := v.search(); err != nil {
			return err
		}
		if !v.Nothing() {
			break
		}
	}
	return render(f, "find.html", v)
}

// readings are the ways to take a text as it was pasted: as it is, without its quotes or the dots of an id that
// was cut short, and as a URL that ends in an id.
func readings(pasted string) []string {
	bare := strings.Trim(pasted, "\"'`,;.… \t")
	all := []string{pasted, bare}
	address, err := url.Parse(bare)
	if err == nil && strings.Contains(address.Path, "/") {
		id := strings.Trim(path.Base(address.Path), ".…")
		all = append(all, id, strings.TrimSuffix(id, ".json"))
	}
	return slices.Compact(all)
}

func (v *findView) search() (err error) {
	if v.Text == "" {
		return nil
	}
	v.Found, err = browse.In(v.Sandbox).Search(v.Text)
	if err != nil {
		return err
	}
	v.Faults = slices.DeleteFunc(v.Sandbox.Faults.List(), func(armed fault.Fault) bool { return armed.ID != v.Text })
	sandboxes, err := v.console.Sandboxes.List(core.Query{Limit: browse.MaxFound}, core.NewestFirst, v.Text)
	if err != nil {
		return err
	}
	byChance := func(s *sandbox.Sandbox) bool { return len(v.Text) < 4 && s.Name != v.Text } // so short a text starts some id
	v.Sandboxes = slices.DeleteFunc(sandboxes.Items, byChance)
	return nil
}

// Nothing reports whether the search came to nothing.
func (v findView) Nothing() bool {
	return !v.Any() && len(v.Sandboxes)+len(v.Faults) == 0
}

// Full reports whether there may be more resources than are listed.
func (v findView) Full() bool { return len(v.Resources) == browse.MaxFound }

// Elsewhere names a sandbox that is not the page's own.
func (v findView) Elsewhere(sandbox string) string {
	if sandbox == v.Sandbox.ID {
		return ""
	}
	other, err := v.console.Sandboxes.Get(sandbox)
	if err != nil {
		return " in a sandbox that has just been deleted"
	}
	return " in the sandbox " + other.Label()
}
