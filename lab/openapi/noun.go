package openapi

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file has the grammar of names.

// regular matches the plurals that only look irregular.
var regular = regexp.MustCompile(`(?i)(base|cache|drive|cookie|valve|curve|reserve)s$`)

func singular(word string) string {
	switch {
	case !strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "people") && !strings.HasSuffix(word, "children"):
		return word // as data and media are in an API
	case regular.MatchString(word):
		return strings.TrimSuffix(word, "s")
	}
	return infer.Singular(word)
}

func isPlural(word string) bool { return singular(word) != word }

// nounOf is what one item of a list is called: "order", "security group".
func nounOf(list path) string {
	return cmp.Or(singular(strings.Join(infer.Words(list.lastWord()), " ")), "object")
}

// namesThe reports whether a member is named for the noun, as ssh_key is for a key and group for a customer group.
func namesThe(member, noun string) bool {
	member, noun = schema.Fold(singular(member)), schema.Fold(noun)
	return len(member) > 2 && (strings.HasSuffix(member, noun) || strings.HasSuffix(noun, member))
}
