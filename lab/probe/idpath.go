package probe

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
)

// This file finds a value that does the job of an id under another name, such as a booking's reference.

const longestID = 80

// notAnID matches the names of measurements, which may repeat by chance, and of credentials, which a report must not quote.
var notAnID = regexp.MustCompile(`(?i)time|took|elapsed|duration|latency|ms$|token|key|auth|secret|passw|session`)

// findIDPath returns the path of a value that is another under each new key, and stays under an old one. It is nil if there is none.
func (t *trial) findIDPath(like *answer) *string {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(like.values)), func(path string) bool {
		text := like.values[path]
		return text == "" || len(text) > longestID || timeLike.MatchString(text) || notAnID.MatchString(path) || like.to.mentions(text) && len(text) > longestCounter
	})
	if like.to.Method != http.MethodPost {
		return nil
	}
	seen := []*answer{like}
	for round := 0; round < 2 && len(paths) > 0; round++ { // one could be chance
		fresh := t.send(underFreshKey, like.to.withFreshKey())
		seen = append(seen, fresh)
		again := t.persist("that request again, to see what a replay keeps", seen[1].to, (*answer).busy)
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return !fresh.accepted() || again.values[path] != seen[1].values[path] ||
				len(where(seen, func(a *answer) bool { return a.values[path] == fresh.values[path] })) > 1
		})
	}
	if len(paths) == 0 {
		return nil
	}
	return &paths[0]
}

// nameByIDPath gives the value at the idPath to those of the successes that name nothing.
func (t *trial) nameByIDPath(answers ...*answer) {
	for _, a := range answers {
		if idPath := t.subject.idPath; idPath != nil && a.ReturnedID == "" && a.accepted() && len(a.values[*idPath]) <= longestID {
			a.ReturnedID = a.values[*idPath]
		}
	}
}
