package check

import (
	"bytes"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// A Baseline is what the two clean runs showed of a command. The plan comes from it, and every run is held against it.
type Baseline struct {
	Resumable bool

	clean, again        *run.Observed
	census, censusAgain *census
	evidence            *evidence.Baseline
	// usages has the operations that both clean runs asked for: the writes, then the reads, each in the order of
	// their first request.
	usages []*usage
	// varying names the operations that did a different amount of work in the two. Their counts are no evidence.
	varying []string
	// answered has the successes that the client received in both. worksLate says that some came after the command's exit.
	answered  successes
	worksLate bool
}

// A usage is the requests that both clean runs made to one operation.
type usage struct {
	*journal.Operation
	requests []*request
	// siteOf names the call site of a request.
	siteOf func(*journal.Entry) string
}

// A request is one of the first clean run's.
type request struct {
	*journal.Entry
	occurrence int // from 1
	site       string
	skip       int  // how many of the site's earlier requests a fault would have counted
	polled     bool // the command went on to read the operation that it started
	readsNew   bool // it is the first read of a resource that the command made

	// failsWhenRepeated is set once the server has refused its retry, after doing the work, and the command has failed.
	failsWhenRepeated atomic.Bool
}

// NewBaseline compares two clean runs.
func NewBaseline(clean, again *run.Observed, resumable bool) *Baseline {
	b := &Baseline{Resumable: resumable, clean: clean, again: again, census: censusOf(clean), censusAgain: censusOf(again)}
	b.varying = b.census.differences(b.censusAgain)
	b.answered = answeredIn(clean.Entries).inCommonWith(answeredIn(again.Entries))
	b.worksLate = outlivesCommand(clean) || outlivesCommand(again)

	unmatched := map[string]int{} // requests of the second run, by operation
	for i := range again.Entries {
		unmatched[again.Entries[i].Operation.ID]++
	}
	var writes, reads []*usage
	byName := map[string]*usage{}
	for _, r := range requestsOf(clean.Entries) {
		name := r.Operation.ID
		if name == "" || unmatched[name] == 0 {
			continue
		}
		unmatched[name]--
		if byName[name] == nil {
			byName[name] = &usage{Operation: r.Operation}
			if r.Operation.Writes() {
				writes = append(writes, byName[name])
			} else {
				reads = append(reads, byName[name])
			}
		}
		byName[name].requests = append(byName[name].requests, r)
	}
	b.usages = slices.Concat(writes, reads)
	for _, u := range b.usages {
		u.siteOf = siteNamer(u.Operation, clean.Entries, again.Entries)
		u.number()
	}
	return b
}

func requestsOf(entries []journal.Entry) []*request {
	type apiID struct{ namespace, id string }
	in := func(e *journal.Entry, id string) apiID { return apiID{e.Operation.Namespace(), id} }
	lastRead := map[apiID]int64{}
	for i := range entries {
		for _, id := range idsRead(&entries[i]) {
			lastRead[in(&entries[i], id)] = entries[i].Seq
		}
	}
	var requests []*request
	unread := map[apiID]bool{}
	for i := range entries {
		e := &entries[i]
		r := &request{Entry: e, polled: e.Committed && e.Operation.Async && lastRead[in(e, handleOf(e))] > e.Seq}
		for _, id := range resourcesMade(e) {
			unread[in(e, id)] = true
		}
		if !e.Operation.Writes() && e.Succeeded() {
			id := in(e, path.Base(e.Target))
			r.readsNew = unread[id]
			delete(unread, id)
		}
		requests = append(requests, r)
	}
	return requests
}

func (u *usage) number() {
	counted := map[string]int{} // by site
	for i, r := range u.requests {
		r.occurrence = i + 1
		r.site = u.siteOf(r.Entry)
		r.skip = counted[r.site]
		if arrived(r) {
			counted[r.site]++
		}
	}
}

func (b *Baseline) usage(operation string) *usage {
	if i := slices.IndexFunc(b.usages, func(u *usage) bool { return u.ID == operation }); i >= 0 {
		return b.usages[i]
	}
	return nil
}

// counts reports whether what an operation did in a run can be held against the clean run.
func (b *Baseline) counts(operation string) bool {
	return b.usage(operation) != nil && !slices.Contains(b.varying, operation) && !b.census.unnamed[operation]
}

// handleOf returns the id that a client reads to follow the work that a write has started: that of the operation
// which its response links to or, where an API has no such thing, that of the resource.
func handleOf(e *journal.Entry) string {
	if e.Operation.UserAPI { // there a read of the resource need not be a wait for it
		return e.Handle
	}
	for _, header := range []string{"Operation-Location", "Location"} {
		if link, err := url.Parse(e.Response.Get(header)); err == nil && link.Path != "" && e.Status == http.StatusAccepted {
			return path.Base(link.Path)
		}
	}
	if made := resourcesMade(e); len(made) > 0 {
		return made[0]
	}
	return path.Base(e.Target)
}

// idsRead returns the id that a read asks for or, for a list, the values that it is filtered by.
func idsRead(e *journal.Entry) (ids []string) {
	switch {
	case e.Operation.Writes() || !e.Succeeded():
		return nil
	case e.Target != "":
		return []string{path.Base(e.Target)}
	}
	query, _ := url.ParseQuery(e.Query) // what it can read of it
	for _, values := range query {
		ids = append(ids, strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' })...)
	}
	return ids
}

func resourcesMade(e *journal.Entry) (ids []string) {
	for _, effect := range e.Effects {
		if effect.Kind == journal.Resource {
			ids = append(ids, effect.ID)
		}
	}
	return ids
}

// listsSeveral reports whether a page had two items or more. It reads tokens, since the journal may have only
// the start of the body. The items are the first array that is the body or a member of it.
func listsSeveral(r *request) bool {
	tokens := jsontext.NewDecoder(bytes.NewReader(r.Response.Body))
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return false
		}
		if token.Kind() == '[' && tokens.StackDepth() <= 2 {
			return tokens.PeekKind() != ']' && (tokens.SkipValue() != nil || tokens.PeekKind() != ']')
		}
	}
}
