package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A survey is the spec's paths, from which each operation's role is guessed.
type survey struct {
	*Spec
	corrections *infer.API
	byPath      map[string][]*Operation // by [path.key]
	under       map[string][]*Operation // the same, for every path that theirs starts with
	hasItems    map[string]bool         // the paths that go on with a parameter
	listWords   map[string]bool         // the words that those paths end in
	endings     map[ending]bool
	collections map[string]*Collection
	// nounsNameIDs says that the spec's habit is to write /orders/{order}.
	nounsNameIDs bool
}

// An ending is an operation's method, and the word that its path ends in.
type ending struct{ method, word string }

func (s *Spec) findRoles(corrections *infer.API) error {
	v := &survey{
		Spec: s, corrections: corrections, byPath: map[string][]*Operation{}, under: map[string][]*Operation{},
		hasItems: map[string]bool{}, listWords: map[string]bool{}, endings: map[ending]bool{},
		collections: map[string]*Collection{},
	}
	for _, op := range s.Operations {
		v.index(op)
	}
	for _, op := range s.Operations {
		if err := v.assign(op); err != nil {
			return fmt.Errorf("%s: %w", op.Name, err)
		}
	}
	v.describeCollections()
	return nil
}

func (v *survey) index(op *Operation) {
	key := ""
	for i, step := range op.steps {
		v.under[key] = append(v.under[key], op)
		v.hasItems[key] = v.hasItems[key] || step.word == ""
		if step.word == "" {
			v.listWords[xslices.Last(op.steps[:i]).word] = true
		}
		key += "/" + step.word
	}
	v.under[key] = append(v.under[key], op)
	v.byPath[key] = append(v.byPath[key], op)
	v.endings[ending{op.Method, xslices.Last(op.steps).word}] = true
}

func (v *survey) assign(op *Operation) error {
	if err := op.readCorrection(); err != nil {
		return err
	}
	g, err := v.correctGuess(op, v.guess(op))
	if err != nil {
		return err
	}
	op.Role = g.role
	op.Why = g.why
	if g.role == Action || g.role == Read {
		return nil
	}
	op.Collection = v.collection(g.at, g.singleton)
	op.Clears = g.role == Delete && len(op.steps) == len(g.at) && !op.Collection.Singleton
	if !op.Clears {
		op.Collection.Operations = append(op.Collection.Operations, op)
	}
	return nil
}

// operation returns nil if the path has no such method.
func (v *survey) operation(method string, at path) *Operation {
	return xslices.First(v.byPath[at.key()], func(op *Operation) bool { return op.Method == method })
}

func (v *survey) has(method string, at path) bool { return v.operation(method, at) != nil }

// isAlone reports whether an operation's path has no other.
func (v *survey) isAlone(op *Operation) bool { return len(v.byPath[op.steps.key()]) == 1 }

// listOf is the path of the list that an item is in. An id may take several parameters, as in /repos/{owner}/{repo}.
func (v *survey) listOf(item path) path {
	list := item.parent()
	for list.endsInParameter() && v.byPath[list.key()] == nil {
		list = list.parent()
	}
	return list
}

// collection returns the one at a path, which it adds if it is new.
func (v *survey) collection(at path, singleton bool) *Collection {
	if c, ok := v.collections[at.key()]; ok {
		return c
	}
	scope := len(at.scope())
	c := &Collection{
		Path: cmp.Or(at.String(), "/"), Noun: nounOf(at), Singleton: singleton,
		Depth: len(at), Scope: scope, Tail: at[scope:].key(), steps: at,
	}
	c.Primary = c
	v.collections[at.key()] = c
	v.Collections = append(v.Collections, c)
	return c
}

// describeCollections has several passes, since each needs what the one before found of all collections.
func (v *survey) describeCollections() {
	v.findIDHabit()
	byNoun := map[string][]*Collection{}
	for _, c := range v.Collections {
		c.findItem()
		v.findIDs(c)
		c.Lifecycle = findLifecycle(c.Item)
		c.applyCorrections()
		byNoun[c.Noun] = append(byNoun[c.Noun], c)
	}
	for _, alike := range byNoun {
		findViews(alike)
	}
	listed := map[*Collection]bool{}
	for _, c := range v.Collections {
		c.findParents()
		c.Primary.Creatable = c.Primary.Creatable || c.Has(Create)
		c.HoldsJobs = isOneOf(xslices.Last(strings.Fields(c.Noun)), jobNouns) && c.Item.Member("status") != nil ||
			isOneOf(c.Noun, jobNouns) && (c.Lifecycle != nil || c.Item.At("done").Is(schema.Boolean))
		listed[c.Primary] = listed[c.Primary] || c.Has(List) || c.Has(Delete)
	}
	for _, alike := range byNoun {
		findGatherers(alike)
	}
	v.findFullNames()
	for _, op := range v.Operations {
		v.findChain(op)
		v.findLayouts(op)
		op.findPaging()
		op.findWrappers()
	}
	for _, c := range v.Collections { // nothing makes its items, and no client could learn an example's id
		c.AlwaysExists = c.AlwaysExists || c.IsCatalogue() && !listed[c.Primary] && !c.Primary.isRelated
	}
}

var jobNouns = []string{"action", "operation", "task", "job"}

func (v *survey) findChain(op *Operation) {
	isWord := func(s step) bool { return s.word != "" }
	for i := range len(op.steps) + 1 {
		c := v.collections[op.steps[:i].key()]
		if c == nil || c.ItemDepth() > len(op.steps) || slices.ContainsFunc(op.steps[i:c.ItemDepth()], isWord) {
			continue
		}
		if !c.Singleton || c == op.Collection || op.Role == Action && i == len(op.steps.beforeVerb()) {
			op.Chain = append(op.Chain, c)
		}
	}
}
