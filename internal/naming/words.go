// Package naming reads the names in an API: their words, their verbs, their singulars and their ids.
package naming

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/onceplane/onceplane/internal/memo"
)

// Words splits a name in any style, such as createVpc or create_vpc, into lower-case words.
// The caller must not change them.
func Words(name string) []string { return words(name) }

var wordPattern = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

var words = memo.Of(func(name string) []string {
	const most = 16
	all := wordPattern.FindAllString(name, most)
	for i := range all {
		all[i] = strings.ToLower(all[i])
	}
	return slices.Clip(all)
})

// Fold gives the same text for names that differ only in letter case and in separators.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Singular returns a word that is no plural as it is. In an API, data and media are none.
func Singular(word string) string { return singular(word) }

var (
	pluralEnding = regexp.MustCompile(`(s|people|children)$`)
	// regularPlural matches those that only look irregular.
	regularPlural = regexp.MustCompile(`(?i)(base|cache|drive|cookie|valve|curve|reserve)s$`)
)

var singular = memo.Of(func(word string) string {
	switch {
	case !pluralEnding.MatchString(word):
		return word
	case regularPlural.MatchString(word):
		return strings.TrimSuffix(word, "s")
	}
	return inflection.Singular(word)
})

// IsPlural reports whether the word has another singular.
func IsPlural(word string) bool { return Singular(word) != word }

// Noun says what one resource of that name is called: "security group" for the words of SecurityGroups.
func Noun(words []string) string { return cmp.Or(Singular(strings.Join(words, " ")), "object") }
