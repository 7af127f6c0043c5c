package timeline

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Change is how an attempt differs from the request that its key belongs to.
type Change struct {
	// Since is the seq of that request, or 0 if the journal does not have it.
	Since int64
	// Fields is empty if all that differs is masked, or past what the journal keeps of a body.
	Fields []Field
	More   int
}

// A Field is one difference. A value is empty where the field is absent.
type Field struct{ Name, Was, Now string }

const maxFields = 12

// changeAt also finds the different request that a dialect answers with a replay, and so hides.
func changeAt(g group, i int) *Change {
	e := g[i]
	if e.Outcome != journal.Mismatch && e.Outcome != journal.Replayed {
		return nil
	}
	owner := ownerOf(e, g[:i])
	switch {
	case owner == nil && e.Outcome == journal.Mismatch:
		return &Change{}
	case owner == nil, e.Outcome == journal.Replayed && e.Fingerprint == owner.Fingerprint:
		return nil
	}
	was := fieldsOf(owner.Masked())
	now := fieldsOf(e.Masked())
	// A secret that changed is named, and not shown.
	wasInClear := fieldsOf(*owner)
	nowInClear := fieldsOf(*e)
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(names)
	c := &Change{Since: owner.Seq}
	for _, name := range slices.Compact(names) {
		switch {
		case was[name] == now[name] && wasInClear[name] == nowInClear[name]:
		case len(c.Fields) == maxFields:
			c.More++
		default:
			c.Fields = append(c.Fields, excerpts(name, was[name], now[name]))
		}
	}
	return c
}

// ownerOf returns the earlier attempt whose request the key stands for: the last that ran under it or, if
// none has, the last that may have claimed it.
func ownerOf(e *journal.Entry, earlier group) (claimant *journal.Entry) {
	for _, other := range slices.Backward(earlier) {
		switch {
		case other.Key != e.Key, other.Outcome == journal.Mismatch:
		case other.Outcome == journal.Executed:
			return other
		case other.Fingerprint != e.Fingerprint || other.FirstSent != e.FirstSent:
			claimant = cmp.Or(claimant, other)
		}
	}
	return claimant
}

// excerpts shows long values from just before where they part.
func excerpts(name, was, now string) Field {
	const lead, width = 20, 120
	a := []rune(was)
	b := []rune(now)
	from := 0
	for max(len(a), len(b)) > width && from+lead < min(len(a), len(b)) && slices.Equal(a[from:from+lead+1], b[from:from+lead+1]) {
		from++
	}
	cut := func(text []rune) string {
		shown := string(text[from:min(len(text), from+width)])
		if from > 0 {
			shown = "…" + shown
		}
		if len(text) > from+width {
			shown += "…"
		}
		return shown
	}
	return Field{name, cut(a), cut(b)}
}

// fieldsOf flattens all that makes a request what it is.
func fieldsOf(e journal.Entry) map[string]string {
	fields := map[string]string{"(method)": e.Method, "(path)": e.Path, "(first sent)": e.FirstSent}
	addParameters(fields, e.Query)
	body := e.Request.Body
	if strings.HasPrefix(strings.ToLower(e.Request.Get("Content-Type")), "application/x-www-form-urlencoded") {
		addParameters(fields, string(body))
		return fields
	}
	document, err := content.Parse("", body)
	if err == nil && (document.Kind == content.Object || document.Kind == content.Array) {
		addMembers(fields, "", document)
	} else {
		fields["(body)"] = string(body)
	}
	return fields
}

func addParameters(fields map[string]string, query string) {
	values, _ := url.ParseQuery(query) // what does not parse is left out
	for name, all := range values {
		// A signed request has these afresh on each attempt, and they are no part of what it asks.
		if name != "Timestamp" && name != "SignatureNonce" && name != "Signature" {
			fields[name] = `"` + strings.Join(all, `", "`) + `"`
		}
	}
}

// addMembers adds each value below a node of JSON, in the canonical form in which keys compare them.
func addMembers(fields map[string]string, prefix string, n *content.Node) {
	for i, child := range n.Children {
		name := prefix + child.Name
		if n.IsList() {
			name = prefix + strconv.Itoa(i)
		}
		switch {
		case len(child.Children) > 0:
			addMembers(fields, name+".", child)
		case child.Kind == content.Object:
			fields[name] = "{}"
		case child.Kind == content.Array:
			fields[name] = "[]"
		case child.Kind == content.Text:
			quoted, _ := jsontext.AppendQuote(nil, child.Value) // it was valid when it was read
			fields[name] = string(quoted)
		default:
			fields[name] = child.Value
		}
	}
}
