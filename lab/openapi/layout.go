package openapi

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Layout says where a successful response has the stored objects. Each is a path of members, which is empty for
// the whole body.
type Layout struct {
	// Object is where the operation's own object is, if HasObject.
	Object    []string
	HasObject bool
	// List is where a list of its collection's objects is, if HasList.
	List    []string
	HasList bool
	Related []Related
}

// A Related is an object of another collection in a write's response, such as the action that the write started.
type Related struct {
	At []string
	// InList says that the response has a list of them there.
	InList bool
	Of     *Collection
}

func (v *survey) findLayouts(op *Operation) {
	if op.Role == Read {
		v.findSearch(op)
	}
	for _, r := range slices.Compact([]*Response{op.Success, op.CreatedResponse()}) {
		r.assumeJSON(op)
		c := op.Subject()
		switch {
		case op.Role == List || op.Role == Read && op.Collection != nil:
			at, found := findList(r.Schema, c.Noun, true)
			if r.IsUntyped() {
				at, found = r.findUntypedList(c.steps)
			}
			r.List = op.correctedEnvelope(at)
			r.HasList = found || op.correction.Envelope != nil
		case c != nil:
			r.findSubject(op, c)
		}
		if op.Role.Writes() {
			v.findRelated(op, r, r.Schema, nil)
		}
	}
}

// findListOf finds where a response has a list of the collection's items.
func (r *Response) findListOf(c *Collection) (at []string, found bool) {
	at, found = findList(r.Schema, c.Noun, true)
	return at, found && isSameKind(r.Schema.At(at...).Items(), c.Item)
}

// findSearch lets a read such as POST /customers/search list what is stored beside it.
func (v *survey) findSearch(op *Operation) {
	if len(op.steps) == 0 || op.steps.endsInParameter() {
		return
	}
	parent := op.steps.parent()
	candidates := []*Collection{v.collections[parent.key()]}
	if candidates[0] == nil && len(parent) > 0 && naming.SoundsLikeRead(op.steps.lastWord()) {
		for _, other := range v.under[parent.key()] { // as /catalog/search is beside /catalog/objects
			c := other.Collection
			if other.Role == Create && c.Depth == len(op.steps) && c.Scope <= len(parent) {
				candidates = append(candidates, c)
			}
		}
	}
	for _, c := range candidates {
		if c == nil || c.Singleton {
			continue
		}
		_, lists := op.Success.findListOf(c)
		isUntyped := c.untyped && c.Has(Create) && c.Depth == len(parent) && op.Success.IsUntyped()
		if lists || isUntyped && v.endsInSearch(op.steps) {
			op.Collection = c
			op.Why += "; it searches " + c.Path
			return
		}
	}
}

// findSubject finds the object that the operation is about.
func (r *Response) findSubject(op *Operation, c *Collection) {
	isCorrected := op.correction.Envelope != nil
	isBare := isSameKind(r.Schema, c.Item)
	at := op.correctedEnvelope(findObject(r.Schema, c.Noun))
	if r.IsUntyped() {
		at = op.correctedEnvelope(r.findUntypedObject(c.Noun))
	}
	if !isCorrected && !isBare && !isSameKind(r.Schema.At(at...), c.Item) {
		holder := xslices.First(r.Schema.Members(), func(p *schema.Property) bool { return isSameKind(p.Schema, c.Item) })
		if holder != nil {
			at = []string{holder.Name}
		}
	}
	r.Object = at
	r.HasObject = isCorrected || op.showsItem(c, r.Schema.At(at...), at)
	list, lists := r.findListOf(c)
	if lists && !isBare && (op.Role == Create || op.Collection != nil && len(at) == 0 && !isCorrected) {
		r.List = list
		r.HasList = true
		r.HasObject = r.HasObject && len(at) > 0
	}
}

// showsItem reports whether a part of the operation's response is an item of the collection.
func (op *Operation) showsItem(c *Collection, part *schema.Schema, at []string) bool {
	isJob := func(noun string) bool { return namesThe(part.Name, noun) || namesThe(xslices.Last(at), noun) }
	switch {
	case op.Role == Get || isSameKind(part, c.Item):
		return true
	case op.Role == Read, op.Role == Delete && !c.untyped && len(at) == 0 && part.Is(schema.Object) && isFree(part):
		return false // the second is protobuf's Empty, whose readers refuse any member
	case namesThe(xslices.Last(at), c.Noun), c.untyped && isFree(part) && op.Success.ExampleAt(nil) == nil:
		return true
	case part != nil && slices.ContainsFunc(jobNouns, isJob):
		return false
	}
	return op.Role != Action && (len(at) == 0 || isOneOf(at[0], holderNames)) || overlap(part, c.Item) > 0.5
}

// findRelated looks through an envelope, as deep as {"links": {"actions": […]}}.
func (v *survey) findRelated(op *Operation, r *Response, s *schema.Schema, at []string) {
	isSubject := r.HasObject && slices.Equal(at, r.Object) || r.HasList && slices.Equal(at, r.List)
	if isSubject && (len(at) > 0 || isSameKind(s, op.Subject().Item)) {
		return
	}
	inList := s.Is(schema.Array)
	one := s
	if inList {
		one = s.Items()
	}
	c := v.collectionOf(op, one, xslices.Last(at))
	if c != nil && (c.HoldsJobs || !inList && op.Method == http.MethodPost) {
		c.isRelated = true
		r.Related = append(r.Related, Related{at, inList, c})
		r.HasObject = r.HasObject && !isSubject
		return
	}
	if len(at) < 2 && !hasID(s, "") {
		for _, p := range s.Members() {
			v.findRelated(op, r, p.Schema, append(slices.Clone(at), p.Name))
		}
	}
}

// collectionOf finds the collection that has such an object as a member of a response has. It must be one that can be
// read, whose parents the operation's path names, and that is not on that path.
func (v *survey) collectionOf(op *Operation, s *schema.Schema, member string) (nearest *Collection) {
	if len(s.Members()) == 0 {
		return nil
	}
	reach := op.steps
	if op.Role == Create && len(op.steps) == op.Collection.Depth {
		reach = slices.Concat(reach, make(path, len(op.Collection.IDs)))
	}
	for _, c := range v.Collections {
		if c.IsView() || len(c.IDs) != 1 || c.IDs[0].Member == "" || !s.Has(c.IDs[0].Member) {
			continue
		}
		holds := func(other *Collection) bool { return other != nil && other.Primary == c }
		if !reach.startsWith(c.steps.scope()) || holds(op.Collection) || slices.ContainsFunc(op.Chain, holds) {
			continue
		}
		isItem := c.HoldsJobs && isPluralOf(member, c.Noun) || isSameKind(s, c.Item)
		if isItem && c.Has(Get) && (nearest == nil || c.Scope > nearest.Scope) {
			nearest = c
		}
	}
	return nearest
}
