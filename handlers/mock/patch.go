package mock

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file has the three ways in which a request changes an object's members. Each returns a copy.

// replaced keeps the members that the request leaves out, since most of those are the server's.
func replaced(s *schema.Schema, old, given schema.Members) schema.Members {
	members := maps.Clone(old)
	for name, value := range given {
		members[spellingIn(s, name)] = value
	}
	return members
}

// merged applies a merge patch (RFC 7396) whose names may be spelt in another way than the object's.
func merged(s *schema.Schema, old, patch schema.Members) schema.Members {
	members := maps.Clone(old)
	if members == nil {
		members = schema.Members{}
	}
	for name, value := range patch {
		switch name = spellingIn(s, name); {
		case value == nil:
			delete(members, name)
		case schema.AsObject(value) != nil:
			members[name] = merged(nil, schema.AsObject(old[name]), schema.AsObject(value)) // it may be a map
		default:
			members[name] = value
		}
	}
	return members
}

// spellingIn is a member's name as the schema has it. Any other name stays, since in a map two spellings are two keys.
func spellingIn(s *schema.Schema, name string) string {
	if p := s.Member(name); p != nil {
		return p.Name
	}
	return name
}

// mostPatchSteps bounds the work of a JSON Patch.
const mostPatchSteps = 1000

// patched applies a JSON Patch (RFC 6902). A replace may name a member that the mock left out.
func patched(old schema.Members, steps []any) (schema.Members, error) {
	if len(steps) > mostPatchSteps {
		return nil, refusal.Invalidf("body", "a patch may have at most %d operations", mostPatchSteps)
	}
	for _, step := range steps {
		if members := schema.AsObject(step); members != nil {
			pointer := resolveSelectors(old, schema.Text(members["path"]))
			if members["path"] = pointer; members["op"] == "replace" && !endsInIndex.MatchString(pointer) {
				members["op"] = "add"
			}
		}
	}
	options := &jsonpatch.ApplyOptions{AccumulatedCopySizeLimit: objects.MaxValue, EnsurePathExistsOnAdd: true, AllowMissingPathOnRemove: true}
	var (
		text  []byte
		value any
	)
	patch, err := jsonpatch.DecodePatch(schema.Encode(steps))
	if err == nil && slices.ContainsFunc(patch, hasHugeIndex) {
		err = errors.New("an index is past the end of its list")
	}
	if err == nil {
		text, err = patch.ApplyWithOptions(schema.Encode(old), options)
	}
	if err == nil {
		value, err = schema.Decode(text)
	}
	if err == nil && schema.AsObject(value) == nil {
		err = errors.New("the result is no object")
	}
	if err != nil {
		return nil, refusal.Invalidf("body", "the patch cannot be applied: %s", refusal.Excerpt(err.Error()))
	}
	return schema.AsObject(value), nil
}

var (
	endsInIndex = regexp.MustCompile(`/(\d+|-)$`)
	hugeIndex   = regexp.MustCompile(`/\+?\d{5,}/`)
	selector    = regexp.MustCompile(`^@(\w+)=='?([^']*)'?$`)
)

// hasHugeIndex finds a path for which the library would make a list of that length.
func hasHugeIndex(step jsonpatch.Operation) bool {
	pointer, _ := step.Path() // every step has one by now
	return step.Kind() == "add" && (hugeIndex.MatchString(pointer+"/") || strings.Count(pointer, "/") > 32)
}

// resolveSelectors gives an index to each step of a pointer that picks an item by a member, as @id=='a' does. If no
// item has that value, it is the first.
func resolveSelectors(value any, pointer string) string {
	steps := strings.Split(pointer, "/")
	for i := 1; i < len(steps); i++ {
		items := schema.AsList(value)
		if picks := selector.FindStringSubmatch(steps[i]); picks != nil {
			at := slices.IndexFunc(items, func(item any) bool { return schema.Text(schema.AsObject(item)[picks[1]]) == picks[2] })
			steps[i] = strconv.Itoa(max(at, 0))
		}
		if at, err := strconv.Atoi(steps[i]); err == nil && at >= 0 && at < len(items) {
			value = items[at]
		} else {
			value = schema.AsObject(value)[steps[i]]
		}
	}
	return strings.Join(steps, "/")
}
