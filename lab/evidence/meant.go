package evidence

import (
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence/field"
)

// This file counts the writes that a run means: without its retries, and without what it deletes again.

// A tally counts the requests of one kind: all that may have run, and those whose work was not deleted again.
type tally struct{ made, left int }

// learnMeant counts what the clean runs ask for. A slow or failing server makes a client retry in those too.
func (b *Baseline) learnMeant() {
	b.meant = map[requestKind]tally{}
	b.unsteady = map[requestKind]bool{}
	for _, clean := range b.clean {
		requests, _ := clean.requests()
		undone := clean.undone(requests)
		requests = clean.withoutRetried(requests)
		for _, level := range loosenesses {
			for k, group := range clean.byKind(requests, level) {
				this := tallyOf(group, undone)
				b.unsteady[k] = b.meant[k].made > 0 && b.meant[k].made != this.made
				b.meant[k] = tally{made: max(b.meant[k].made, this.made), left: max(b.meant[k].left, this.left)}
			}
		}
	}
}

// withoutRetried leaves out each request in doubt that a like one with no key in common followed, up to a success.
func (r *Run) withoutRetried(requests []*exchange) []*exchange {
	retried := map[*exchange]bool{}
	for _, group := range r.byKind(requests, sameButVarying) {
		for i, x := range group {
			retried[x] = !r.wasAnswered(x) && slices.ContainsFunc(group[i+1:], func(later *exchange) bool {
				return r.wasAnswered(later) && slices.Equal(r.given(x), r.given(later))
			})
		}
	}
	return xslices.Without(requests, func(x *exchange) bool { return retried[x] })
}

// wasAnswered reports whether the client got a success for the request, in any attempt under its key.
func (r *Run) wasAnswered(x *exchange) bool {
	return !x.inDoubt() || x.HasKey() && slices.ContainsFunc(r.exchanges, func(other *exchange) bool {
		return other.Key == x.Key && other.Operation.ID == x.Operation.ID && !other.inDoubt()
	})
}

func (r *Run) byKind(requests []*exchange, level looseness) map[requestKind][]*exchange {
	_, groups := xslices.Group(requests, func(x *exchange) requestKind { return r.kindOf(x, level) })
	return groups
}

func tallyOf(group []*exchange, undone map[*exchange]bool) tally {
	left := xslices.Without(group, func(x *exchange) bool { return undone[x] })
	return tally{made: len(group), left: len(left)}
}

// undone finds the requests whose work a later delete names, by its id or by the name that the client gave it.
func (r *Run) undone(requests []*exchange) map[*exchange]bool {
	undone := map[*exchange]bool{}
	maker := map[apiValue]*exchange{}
	for _, x := range requests {
		if x.Operation.Deletes {
			for _, v := range x.request() {
				made := maker[x.inAPI(v.text)]
				if made != nil && x.deletes(v) {
					undone[made] = true
				}
			}
			continue
		}
		for _, name := range r.handles(x) {
			maker[x.inAPI(name)] = x
		}
	}
	return undone
}

// deletes is false for a parent's id in the path of a delete.
func (x *exchange) deletes(v value) bool {
	return v.in != inPath || strings.HasSuffix(x.Target, "/"+v.text) || strings.HasSuffix(x.Path, "/"+v.text)
}

// handles returns the values by which a client can refer to what a write made.
func (r *Run) handles(x *exchange) []string {
	handles := []string{x.ReturnedID}
	for _, v := range r.learnedIDs(x) {
		handles = append(handles, v.text, lastSegment(v.text))
	}
	for _, v := range x.request() {
		if strings.HasSuffix(strings.ToLower(v.path), "name") || v.path == "id" && v.role() == field.ID {
			handles = append(handles, v.text)
		}
	}
	if x.Method == http.MethodPut {
		handles = append(handles, lastSegment(x.Path))
	}
	return slices.DeleteFunc(handles, func(handle string) bool { return handle == "" })
}

// lastSegment is empty for a path that ends in a slash.
func lastSegment(path string) string { return path[strings.LastIndex(path, "/")+1:] }
