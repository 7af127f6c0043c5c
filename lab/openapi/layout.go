package openapi

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Shape says where a successful response has the stored objects. A place is a path of members, which is empty
// for the whole body.
type Shape struct {
	// Object is where the operation's own object is, if HasObject.
	Object    []string
	HasObject bool
	// List is where a list of its collection's objects is, if HasList.
	List    []string
	HasList bool
	// Mentions are the other objects that it tells of, and that can be read elsewhere.
	Mentions []Mention
}

// A Mention is an object of another collection in a write's response, such as the action that it started.
type Mention struct {
	At []string
	// InList says that the place is a list of them.
	InList bool
	Of     *Collection
}

// Subject is the collection whose object the operation is about, or nil.
func (op *Operation) Subject() *Collection {
	if op.Collection == nil && len(op.Chain) > 0 {
		return op.Chain[len(op.Chain)-1]
	}
	return op.Collection
}

// Made is the response to a request that has created the object.
func (op *Operation) Made() *Response {
	if r := op.firstOf("201"); r != nil {
		return r
	}
	return op.Success
}

func (v *survey) findShapes(op *Operation) {
	if op.Role == Read {
		v.findSearch(op)
	}
	for _, r := range slices.Compact([]*Response{op.Success, op.Made()}) {
		switch c := op.Subject(); {
		case op.Role == List || op.Role == Read && op.Collection != nil:
			r.List, r.HasList = findList(r.Schema, c.Noun, true)
			r.List, r.HasList = op.correctedEnvelope(r.List), r.HasList || op.fix.Envelope != nil
		case c != nil:
			r.findOwn(op, c)
		}
		if op.Role.Writes() {
			v.findMentions(op, r, r.Schema, nil)
		}
	}
}

// findSearch lets a read such as POST /customers/search list what is stored beside it.
func (v *survey) findSearch(op *Operation) {
	if len(op.steps) == 0 || op.steps.endsInParameter() {
		return
	}
	parent := op.steps[:len(op.steps)-1]
	candidates := []*Collection{v.collections[parent.key()]}
	if candidates[0] == nil && len(parent) > 0 && naming.SoundsLikeRead(op.steps.lastWord()) { // as /catalog/search is beside /catalog/objects
		for _, other := range v.under[parent.key()] {
			if other.Role == Create && other.Collection.Depth == len(op.steps) && other.Collection.Scope <= len(parent) {
				candidates = append(candidates, other.Collection)
			}
		}
	}
	for _, c := range candidates {
		if c == nil || c.Singleton {
			continue
		}
		if at, lists := findList(op.Success.Schema, c.Noun, true); lists && isSameKind(op.Success.Schema.At(at...).Items(), c.Item) {
			op.Collection, op.Why = c, op.Why+"; it searches "+c.Path
			return
		}
	}
}

// findOwn finds the object that the operation is about.
func (r *Response) findOwn(op *Operation, c *Collection) {
	at := op.correctedEnvelope(findObject(r.Schema, c.Noun))
	for _, p := range r.Schema.Members() {
		if isSameKind(p.Schema, c.Item) && !isSameKind(r.Schema, c.Item) && op.fix.Envelope == nil && !isSameKind(r.Schema.At(at...), c.Item) {
			at = []string{p.Name}
		}
	}
	found := r.Schema.At(at...)
	named := len(at) > 0 && namesThe(at[len(at)-1], c.Noun)
	r.Object, r.HasObject = at, op.fix.Envelope != nil || op.Role == Get || isSameKind(found, c.Item) || named && op.Role != Read
	if !r.HasObject && op.Role != Read && !isWork(found, at) {
		r.HasObject = op.Role != Action && (len(at) == 0 || isOneOf(at[0], holderNames)) || overlap(found, c.Item) > 0.5
	}
	if list, lists := findList(r.Schema, c.Noun, true); lists && isSameKind(r.Schema.At(list...).Items(), c.Item) && !isSameKind(r.Schema, c.Item) {
		if op.Role == Create || op.Collection != nil && len(at) == 0 && op.fix.Envelope == nil {
			r.List, r.HasList, r.HasObject = list, true, r.HasObject && len(at) > 0
		}
	}
}

// isWork reports whether an object is called an action, a job or the like.
func isWork(s *schema.Schema, at []string) bool {
	return s != nil && slices.ContainsFunc(workNouns, func(noun string) bool { return namesThe(s.Name, noun) || len(at) > 0 && namesThe(at[len(at)-1], noun) })
}

// findMentions looks through an envelope, as deep as {"links": {"actions": […]}}.
func (v *survey) findMentions(op *Operation, r *Response, s *schema.Schema, at []string) {
	isOwn := r.HasObject && slices.Equal(at, r.Object) || r.HasList && slices.Equal(at, r.List)
	if isOwn && (len(at) > 0 || isSameKind(s, op.Subject().Item)) {
		return
	}
	one, inList := s, s.Is(schema.Array)
	if inList {
		one = s.Items()
	}
	if c := v.mentioned(op, one, at); c != nil && (c.Tracks || !inList && op.Method == http.MethodPost) {
		c.mentioned = true
		r.Mentions, r.HasObject = append(r.Mentions, Mention{at, inList, c}), r.HasObject && !isOwn
		return
	}
	if len(at) < 2 && idMember(s, "", "") == "" {
		for _, p := range s.Members() {
			v.findMentions(op, r, p.Schema, append(slices.Clone(at), p.Name))
		}
	}
}

// mentioned finds the collection that has such an object, among those whose parents the operation's path names.
func (v *survey) mentioned(op *Operation, s *schema.Schema, at []string) (nearest *Collection) {
	if len(s.Members()) == 0 {
		return nil
	}
	reach := op.steps
	if op.Role == Create && len(op.steps) == op.Collection.Depth {
		reach = append(slices.Clone(reach), make(path, len(op.Collection.IDs))...)
	}
	for _, c := range v.Collections {
		if c.Home != c || len(c.IDs) != 1 || c.IDs[0].Member == "" || !reach.startsWith(c.steps.scope()) || !s.Has(c.IDs[0].Member) || op.Collection != nil && c == op.Collection.Home {
			continue
		}
		named := len(at) > 0 && c.Tracks && schema.Fold(naming.Singular(at[len(at)-1])) == schema.Fold(c.Noun)
		isAbove := slices.ContainsFunc(op.Chain, func(above *Collection) bool { return above.Home == c })
		if (named || isSameKind(s, c.Item)) && !isAbove && c.First(Get) != nil && (nearest == nil || c.Scope > nearest.Scope) {
			nearest = c
		}
	}
	return nearest
}

// ListsObjects is true of a list, and of a search.
func (op *Operation) ListsObjects() bool {
	return op.Success.HasList && op.Collection != nil && (op.Role == List || op.Role == Read)
}
