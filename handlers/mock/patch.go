package mock

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// maxPatchSteps bounds the work of a JSON Patch.
const maxPatchSteps = 1000

// patched applies a JSON Patch (RFC 6902). A replace may name a member that the mock left out.
func patched(old schema.Members, steps []any) (schema.Members, error) {
	if len(steps) > maxPatchSteps {
		return nil, refusal.Invalidf("body", "a patch may have at most %d operations", maxPatchSteps)
	}
	for _, step := range steps {
		members := schema.AsObject(step)
		if members == nil {
			continue
		}
		pointer := resolveSelectors(old, schema.Text(members["path"]))
		members["path"] = pointer
		if members["op"] == "replace" && !endsInIndex.MatchString(pointer) {
			members["op"] = "add"
		}
	}
	members, err := applyPatch(old, steps)
	if err != nil {
		return nil, refusal.Invalidf("body", "the patch cannot be applied: %s", refusal.Excerpt(err.Error()))
	}
	return members, nil
}

func applyPatch(old schema.Members, steps []any) (schema.Members, error) {
	patch, err := jsonpatch.DecodePatch(schema.Encode(steps))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(patch, hasHugeIndex) {
		return nil, errors.New("an index is past the end of its list")
	}
	text, err := patch.ApplyWithOptions(schema.Encode(old), &jsonpatch.ApplyOptions{
		AccumulatedCopySizeLimit: objects.MaxValue, EnsurePathExistsOnAdd: true, AllowMissingPathOnRemove: true,
	})
	if err != nil {
		return nil, err
	}
	value, err := schema.Decode(text)
	if schema.AsObject(value) == nil {
		return nil, cmp.Or(err, errors.New("the result is no object"))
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
		picks := selector.FindStringSubmatch(steps[i])
		if picks != nil {
			isPicked := func(item any) bool { return schema.Text(schema.AsObject(item)[picks[1]]) == picks[2] }
			steps[i] = strconv.Itoa(max(0, slices.IndexFunc(items, isPicked)))
		}
		if at, err := strconv.Atoi(steps[i]); err == nil && at >= 0 && at < len(items) {
			value = items[at]
		} else {
			value = schema.AsObject(value)[steps[i]]
		}
	}
	return strings.Join(steps, "/")
}
