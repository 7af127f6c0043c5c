package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/journal"
)

// Hints are the user's corrections to what would be inferred.
// The tags make each field a flag: see package userapi.
type Hints struct {
	// Reads and Writes are names of operations, with * as a wildcard. A name that matches both is a write.
	Reads  []string `name:"read" env:"-" placeholder:"NAME" help:"Treat these operations as reads. * is a wildcard."`
	Writes []string `name:"write" env:"-" placeholder:"NAME" help:"Treat these operations as writes. * is a wildcard."`
	// Keys are places of an idempotency key: header:NAME, query:NAME, body:NAME or path:last. The word none says that
	// the API takes no key that its spec does not declare.
	Keys []string `name:"key" env:"-" placeholder:"PLACE:NAME" help:"Where the API takes its idempotency key: header:NAME, query:NAME, body:NAME, path:last, or none."`
	// IDs are places in a response: body:PATH or header:NAME.
	IDs []string `name:"id" env:"-" placeholder:"PLACE:NAME" help:"Where an upstream's response names what a write made: body:PATH or header:NAME."`
	// Idempotent are names of operations, with * as a wildcard.
	Idempotent []string `name:"idempotent" env:"-" placeholder:"NAME" help:"A repeat of these operations is harmless. * is a wildcard."`
}

// WithoutAPIName takes the API's name off the names of its operations, as in "mail POST /send".
func (h Hints) WithoutAPIName(api string) Hints {
	for _, names := range []*[]string{&h.Reads, &h.Writes, &h.Idempotent} {
		*names = slices.Clone(*names)
		for i, name := range *names {
			(*names)[i] = journal.OwnID(api, name)
		}
	}
	return h
}

// noKey is the value of --key that turns off the well-known names.
const noKey = "none"

func (h Hints) idPlaces() ([]Place, error) {
	var places []Place
	for _, text := range h.IDs {
		place, err := ParsePlace(text)
		if err != nil || place.In != InBody && place.In != InHeader {
			return nil, fmt.Errorf("--id %.100q must be body:PATH or header:NAME, such as body:message.ts", text)
		}
		places = append(places, place)
	}
	return places, nil
}

func (h Hints) keyPlaces() ([]Place, error) {
	var places []Place
	for _, text := range h.Keys {
		if text == noKey {
			continue
		}
		place, err := ParsePlace(text)
		if err != nil {
			return nil, fmt.Errorf("--key %w", err)
		}
		places = append(places, place)
	}
	return places, nil
}

// Keys are the places that the hints name.
func (a *API) Keys() []Place { return a.keys }

// IsIdempotent reports whether the hints call a repeat of the operation harmless.
func (a *API) IsIdempotent(name string) bool { return name != "" && a.idempotent.MatchString(name) }

// Corrected reports whether the hints say what the operation is, and if so whether it is a read.
func (a *API) Corrected(name string) (reads, corrected bool) {
	if a.writes.MatchString(name) {
		return false, true
	}
	reads = a.reads.MatchString(name)
	return reads, reads
}

// Wildcards matches a whole name by any of the patterns, in which * stands for any text.
func Wildcards(patterns []string) *regexp.Regexp {
	var all []string
	for _, pattern := range patterns {
		quoted := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(pattern), ""))
		all = append(all, strings.ReplaceAll(quoted, `\*`, ".*"))
	}
	return regexp.MustCompile("^(?:" + strings.Join(all, "|") + ")$")
}
