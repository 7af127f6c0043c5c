package sandbox

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
)

// History returns the journal's entries, oldest first. Each one's Changed is complete: it also has the entry's effects,
// and what its operations have changed so far. Those ids are masked, as the console shows them.
func (s *Sandbox) History() []journal.Entry {
	entries := slices.Clone(s.Journal.Snapshot().Entries)
	for i := range entries {
		e := &entries[i]
		e.Changed = slices.Concat(e.Changed, s.manager.cloud.ChangedLater(e.JobIDs))
		for _, effect := range e.Effects {
			if effect.ID != "" && effect.Kind != journal.Message {
				e.Changed = append(e.Changed, effect.Ref())
			}
		}
		for j, id := range e.Changed {
			if strings.HasPrefix(id, "/") {
				e.Changed[j] = secret.HideID(id)
			}
		}
	}
	return entries
}

// A Mention is a resource of which only the journal knows. It has been deleted, or else it is on an upstream.
type Mention struct {
	ID         string
	OnUpstream bool
}

// mentions returns what the journal's requests have changed and has an id that fits the text, the latest first.
func (s *Sandbox) mentions(text string) (found []Mention) {
	for _, e := range slices.Backward(s.History()) {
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
func (s *Sandbox) addMentions(f *Found, text string) error {
	for _, mention := range s.mentions(text) {
		detail, err := s.Detail(mention.ID)
		switch {
		case err != nil:
			return err
		case detail.Inspected == nil:
			f.Mentions = append(f.Mentions, mention)
		default:
			f.add(Brief{s.ID, detail.Noun, detail.ID, detail.Name, detail.Status})
		}
	}
	return nil
}
