package openapi

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
)

// This file has the grammar of names.

// nounOf is what one item of a list is called: "order", "security group".
func nounOf(list path) string {
	return naming.Noun(naming.Words(list.lastWord()))
}

// namesThe reports whether a member is named for the noun, as ssh_key is for a key and group for a customer group.
func namesThe(member, noun string) bool {
	member = naming.Fold(naming.Singular(member))
	noun = naming.Fold(noun)
	return len(member) > 2 && (strings.HasSuffix(member, noun) || strings.HasSuffix(noun, member))
}

// isPluralOf reports whether a member has the noun's own name, in the plural or not.
func isPluralOf(member, noun string) bool {
	return naming.Fold(naming.Singular(member)) == naming.Fold(noun)
}

func isOneOf(word string, words []string) bool { return slices.Contains(words, strings.ToLower(word)) }
