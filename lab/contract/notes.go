package contract

import (
	"fmt"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file words the violations, so that they read alike for every API. A message has no id and no value of
// the client's where it can do without, so that one mistake is one violation however often it is made.

// NoRoute notes a request that the spec has no operation for. The nearest route may be empty.
func NoRoute(e *journal.Entry, method, path, nearest string) {
	message := fmt.Sprintf("There is no route %.20s %.200s.", method, naming.UUID.ReplaceAllString(path, "{id}"))
	if nearest != "" {
		message += " The nearest is " + nearest + "."
	}
	e.Violate(journal.UnknownRoute, message)
}

// NoAction is [NoRoute] for an API in which a parameter names the operation.
func NoAction(e *journal.Entry, name string, known []string) {
	e.Violate(journal.UnknownRoute, sentence(suggest.Unknown("action", name, known)))
}

// NoParameter notes a parameter that the operation does not have.
func NoParameter(e *journal.Entry, name string, known []string) {
	message := suggest.Unknown("parameter", name, known)
	if len(known) == 0 {
		message += "; the operation takes none"
	}
	e.Violate(journal.UnknownParameter, sentence(message))
}

// Deprecated notes the use of something that the spec marks so, such as "the parameter sort".
func Deprecated(e *journal.Entry, what string) {
	e.Violate(journal.Deprecated, sentence(what+" is deprecated"))
}

// Lost notes a valid value that a mock cannot give back.
func Lost(e *journal.Entry, member string) {
	const message = "The spec lets no response have the value that was sent for %.100q, so the mock has not kept it."
	e.Violate(journal.InvalidResponse, fmt.Sprintf(message, member))
}

func sentence(text string) string {
	return refusal.Sentence(strings.ToUpper(text[:1]) + text[1:])
}
