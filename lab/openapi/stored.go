package openapi

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file leads from an object that the mock has stored back to what the spec says of it.

// PrimariesOf returns the collections that may hold a list, or a singleton, with this stored path: the likeliest first.
// Only the path's end has to match, since the objects above it are stored under their own primaries.
func (s *Spec) PrimariesOf(stored string) []*Collection {
	segments := split(stored)
	matched := map[*Collection]int{}
	for _, c := range s.Collections {
		n := c.steps.sharedEnd(segments)
		switch {
		case n == len(c.steps) && n == len(segments):
			matched[c.Primary] = len(segments) + 1
		case c.Scope > 0 && n > c.Depth-c.Scope:
			matched[c.Primary] = max(matched[c.Primary], n)
		}
	}
	primaries := xslices.Where(s.Collections, func(c *Collection) bool { return matched[c] > 0 })
	slices.SortStableFunc(primaries, func(a, b *Collection) int { return matched[b] - matched[a] })
	return primaries
}

// sharedEnd counts the steps at the path's end that fit the last segments of a stored path.
func (p path) sharedEnd(segments []string) (n int) {
	for ; n < min(len(p), len(segments)); n++ {
		word := p[len(p)-1-n].word
		segment := segments[len(segments)-1-n]
		if word != "" && word != segment && url.PathEscape(word) != segment {
			break
		}
	}
	return n
}

// Lists returns the paths of the lists that are under no object.
func (s *Spec) Lists() (paths []string) {
	for _, c := range s.Collections {
		if c.Primary == c && c.Scope == 0 && !c.Singleton {
			paths = append(paths, c.Tail)
		}
	}
	return paths
}

// CheckStored holds an object of a saved state against the collection. It refuses only what the mock would not have
// stored, and lets members be missing, since a read fills those in.
func (c *Collection) CheckStored(id string, value schema.Members) (flaws []refusal.FieldError) {
	for _, name := range slices.Sorted(maps.Keys(value)) {
		flaw := c.checkMember(name, value[name])
		if flaw != nil {
			flaw.Field = strings.TrimSuffix(name+"."+flaw.Field, ".")
			flaws = append(flaws, *flaw)
		}
	}
	if len(c.IDs) != 1 || flaws != nil {
		return flaws
	}
	member := c.IDs[0].Member
	want, err := url.PathUnescape(id[strings.LastIndex(id, "/")+1:])
	typed := c.Item.At(member).FromText(want)
	if err != nil || value[member] == nil || c.HasFullNames || !c.Item.At(member).Fits(typed) {
		return nil
	}
	for name, own := range value {
		mayBeID := name == member || isOneOf(name, naming.Words(c.IDs[0].Parameter)) // as an earlier guess took it
		if mayBeID && (schema.Text(own) == schema.Text(typed) || c.IDInName(schema.Text(own)) == want) {
			return nil
		}
	}
	message := "must be " + strconv.Quote(want) + ", as at the end of the object's id"
	return []refusal.FieldError{{Field: member, Message: message}}
}

func (c *Collection) checkMember(name string, value any) *refusal.FieldError {
	takesIt := func(v *schema.Schema) bool { return v.Has(name) && v.At(name).Fits(value) }
	if !c.Item.Has(name) || slices.ContainsFunc(c.Item.Variants, takesIt) {
		return nil
	}
	s := c.Item.At(name)
	flaw := s.Check(value, schema.Response)
	if flaw == nil || !s.Fits(new(schema.Filler).Fill(s, schema.Whole{Value: value}, nil)) { // then nothing could fit
		return nil
	}
	return flaw
}
