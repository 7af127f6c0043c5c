package browse

import (
	"slices"
	"strings"
)

// A Mention is a resource of which only the journal knows. It has been deleted, or else it is on an upstream.
type Mention struct {
	ID         string
	OnUpstream bool
}

// mentions returns what the journal's requests have changed and has an id that fits the text, the latest first.
func (b Browser) mentions(text string) (found []Mention) {
	for _, e := range slices.Backward(b.sandbox.History()) {
		for _, id := range e.Changed {
			mention := Mention{id, e.Operation.Proxied}
			if len(found) < MaxFound && standsFor(text, id) && !slices.Contains(found, mention) {
				found = append(found, mention)
			}
		}
	}
	return found
}

// standsFor reports whether a text is the id, or enough of its start or its end.
func standsFor(text, id string) bool {
	own := strings.ToLower(OwnID(id))
	part := strings.ToLower(text)
	if len(part) < shortestStart {
		return text == id || part == own
	}
	return text == id || strings.HasPrefix(own, part) || strings.HasSuffix(own, part)
}

// addMentions adds what the text names among the resources that requests have changed.
func (b Browser) addMentions(f *Found, text string) error {
	for _, mention := range b.mentions(text) {
		detail, err := b.Detail(mention.ID)
		switch {
		case err != nil:
			return err
		case detail.Inspected == nil:
			f.Mentions = append(f.Mentions, mention)
		default:
			f.add(Brief{b.sandbox.ID, detail.Noun, detail.ID, detail.Name, detail.Status})
		}
	}
	return nil
}
