package openapi

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file picks, among the codes that a spec allows an error, the one that says what went wrong.

// errorWords are what APIs call each status, the commonest first.
var errorWords = map[int][]string{
	400: {"bad_request", "invalid_request", "invalid_input", "validation", "invalid"},
	404: {"not_found", "invalid_request"},
	409: {"conflict", "invalid_request"},
	412: {"precondition_failed", "version_mismatch", "conflict"},
	422: {"unprocessable_entity", "idempotency_key_reused", "validation", "invalid_request", "invalid"},
	429: {"rate_limit_exceeded", "rate_limit", "too_many"},
	500: {"internal_server_error", "internal", "server_error", "api_error"},
	502: {"bad_gateway", "unavailable", "server_error", "api_error"},
	503: {"service_unavailable", "unavailable", "server_error", "api_error"},
	504: {"gateway_timeout", "timeout", "server_error", "api_error"},
}

func wordsFor(p refusal.Problem) []string {
	wanted := slices.Concat(errorWords[p.Status], errorWords[p.Status/100*100])
	switch {
	case len(p.Errors) == 0:
		return wanted
	case p.Errors[0].Message == schema.IsRequired:
		return append([]string{"missing_required", "required"}, wanted...)
	}
	return append([]string{"invalid_parameter_value", "invalid_value"}, wanted...)
}

// nearest returns the index of the first value that is one of the problem's words, or else has one in it, or else 0.
func nearest(values []string, p refusal.Problem) int {
	for _, word := range wordsFor(p) {
		for _, matches := range []func(value, word string) bool{strings.EqualFold, strings.Contains} {
			i := slices.IndexFunc(values, func(v string) bool { return matches(naming.Fold(v), naming.Fold(word)) })
			if i >= 0 {
				return i
			}
		}
	}
	return 0
}

func nearestWord(values []string, p refusal.Problem) string { return values[nearest(values, p)] }

// nearestVariant is for an error that has a choice for each code. It returns any other schema as it is.
func nearestVariant(s *schema.Schema, p refusal.Problem) *schema.Schema {
	if s == nil || len(s.Variants) == 0 {
		return s
	}
	codes := make([]string, len(s.Variants))
	for i, variant := range s.Variants {
		for _, member := range variant.Members() {
			codes[i] += strings.Join(member.Schema.Words(), ",")
		}
	}
	return s.Variants[nearest(codes, p)]
}
