package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file keeps a list of what the schemas ask for and no check holds a value to.

const (
	overlapOfChoices = "oneOf is not enforced in full: a value may fit several choices, " +
		"unless they only require members or set bounds"
	contradiction = "allOf, type and enum are not enforced in full where they contradict each other"
	sharedMembers = "additionalProperties is not enforced on the members that are required, or that an allOf adds"
	referredValue = "enum and const are not enforced as written where a value is a $ref: it stands for what it points at"
	optionalNull  = "type is not enforced on a null that a request has for an optional member"
)

var (
	enforcedFormats = []string{"", "date", "date-time", "uuid", "int32", "int64", intOrString}
	// annotations are keywords that ask nothing of a value by themselves, or that are of another draft.
	annotations = []string{"contentEncoding", "contentMediaType", "contentSchema", "$recursiveRef", "$vocabulary"}
)

// Unenforced has a sentence for each keyword that is not enforced, or not in full.
func (r *Reader) Unenforced() []string {
	sentences := slices.Sorted(maps.Keys(r.unenforced))
	if len(r.formats) == 0 {
		return sentences
	}
	return append(sentences, "format is not enforced for "+strings.Join(slices.Sorted(maps.Keys(r.formats)), ", "))
}

func (r *Reader) noteUnenforced(s *Schema, parts []*source.Node) {
	if s.isContradictory {
		r.unenforced[contradiction] = true
	}
	if s.open || slices.ContainsFunc(s.properties, func(p *Property) bool { return !p.Required }) {
		r.unenforced[optionalNull] = true
	}
	if !slices.Contains(enforcedFormats, s.Format) {
		r.formats[s.Format] = true
	}
	for _, n := range parts {
		for _, keyword := range n.OwnMembers() {
			switch {
			case slices.Contains(annotations, keyword.Name):
				r.unenforced[keyword.Name+" is not enforced"] = true
			case keyword.Name == "const" && refers(keyword),
				keyword.Name == "enum" && slices.ContainsFunc(keyword.Items(), refers):
				r.unenforced[referredValue] = true
			case keyword.Name == "additionalProperties" && !keyword.True():
				if len(n.Own("properties").Members()) < len(s.properties) {
					r.unenforced[sharedMembers] = true
				}
			}
		}
	}
}

func refers(n *source.Node) bool { return n.Target() != nil }

func isDangling(n *source.Node) bool {
	return n.Target() == nil && (n.Own("$ref").Is(source.String) || n.Own("$dynamicRef").Is(source.String))
}

// canTest reports whether all that is under a keyword such as not is enforced. If it were not, a value would pass the
// test that should fail it, and be refused for that.
func (r *Reader) canTest(s *Schema, keyword *source.Node) bool {
	canTest, known := r.testable[keyword]
	if !known {
		canTest = r.isEnforced(keyword, map[*source.Node]bool{})
		r.testable[keyword] = canTest
	}
	if !canTest {
		r.unenforced[keyword.Name+" is not enforced where it tests for something that is not enforced"] = true
		s.evaluateAll()
	}
	return canTest
}

func (r *Reader) isEnforced(n *source.Node, seen map[*source.Node]bool) bool {
	if n == nil || seen[n] {
		return true
	}
	seen[n] = true
	r.steps++
	switch {
	case isDangling(n), r.steps > maxMergeSteps, n.Name == "oneOf" && !isExclusive(n):
		return false
	case n.Name == "format":
		return slices.Contains(enforcedFormats, n.Text())
	case n.Name == "pattern":
		return r.compile(n.Text()) != nil
	}
	isLax := func(child *source.Node) bool { return !r.isEnforced(child, seen) }
	return !isLax(n.Target()) && !slices.ContainsFunc(n.OwnMembers(), isLax) && !slices.ContainsFunc(n.Items(), isLax)
}
