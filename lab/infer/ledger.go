package infer

import (
	"crypto/sha256"
	"net/http"
	"path"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Ledger is what a server's responses have said it made and deleted, for one sandbox. It outlasts the journal,
// which is cleared between a command and its rerun. It is safe for concurrent use.
type Ledger struct {
	// Secrets are the credentials that the sandbox has seen. One in a path is an id, and so no part of a name.
	Secrets *secret.Masker
	// Namespace, if set, starts the Ref of each effect. It tells the ids of one server from another's.
	Namespace string

	mu      sync.Mutex
	exists  *lru.Cache[string, string]   // the noun by the effect's Ref, or "" once it is deleted
	byName  *lru.Cache[string, string]   // a Ref, by the name that the client gave the resource
	answers *lru.Cache[[32]byte, string] // what a keyed request named
}

// NewLedger returns an empty one.
func NewLedger() *Ledger {
	return &Ledger{
		Secrets: secret.NewMasker(),
		exists:  newCache[string, string](remembered),
		byName:  newCache[string, string](remembered),
		answers: newCache[[32]byte, string](remembered),
	}
}

// unique is the length from which a string is taken to name one resource only.
const unique = 12

// resource scopes a short id by its noun: order 1 is not customer 1.
func resource(noun, id string) journal.Effect {
	effect := journal.Effect{Kind: journal.Resource, Noun: noun, ID: id}
	if len(id) < unique {
		effect.Scope = noun
	}
	return effect
}

// has reports whether a response has given the id, even if its resource is deleted by now.
func (l *Ledger) has(noun, id string) bool {
	return l.exists.Contains(resource(noun, id).Ref())
}

// Existing returns the [journal.Effect.Ref] of all that was made and not deleted.
func (l *Ledger) Existing() (refs []string) {
	for _, ref := range l.exists.Keys() {
		noun, _ := l.exists.Peek(ref)
		if noun != "" {
			refs = append(refs, l.inNamespace(ref))
		}
	}
	return refs
}

func (l *Ledger) inNamespace(ref string) string {
	if l.Namespace == "" || ref == "" {
		return l.Namespace + ref
	}
	return l.Namespace + "/" + ref
}

// Clear forgets everything.
func (l *Ledger) Clear() {
	l.exists.Purge()
	l.byName.Purge()
	l.answers.Purge()
}

// Enter reads the response to a write, and notes in the entry what the server did. The body is decompressed.
func (l *Ledger) Enter(q *Request, e *journal.Entry, status int, header http.Header, body []byte) {
	if status >= http.StatusInternalServerError {
		e.Outcome = journal.Unknown
		return
	}
	if status >= http.StatusMultipleChoices && status != http.StatusFound && status != http.StatusSeeOther {
		e.Outcome = journal.Rejected // those two follow a write that is done; any other redirect asks for it again
		return
	}
	e.Outcome = journal.Executed
	e.Committed = true
	e.Changed = l.addressed(q)
	deletes := q.Operation.Deletes && status != http.StatusCreated // POST /release-notes only sounds like one
	if !deletes {
		e.ReturnedID, e.ReturnedIDAt = q.returnedID(status, header, body)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case deletes:
		l.remove(q)
	case e.ReturnedID == "":
	case l.noteAnswer(q, e.ReturnedID):
		e.Outcome = journal.Replayed
		e.Committed = false
		e.Changed = nil
	default:
		e.Effects = l.add(q, e.ReturnedID)
	}
}

// noteAnswer reports whether the same request, under the same key, got that id the last time too.
func (l *Ledger) noteAnswer(q *Request, id string) (isReplay bool) {
	if q.Key == "" {
		return false
	}
	request := sha256.Sum256([]byte(q.Fingerprint + q.Key))
	before, _ := l.answers.Get(request)
	l.answers.Add(request, id)
	return before == id
}

// add notes what a write made. It returns no effect if the id is not new, or if a repeat of the write would make nothing.
func (l *Ledger) add(q *Request, id string) []journal.Effect {
	made := resource(q.Noun, id)
	noun, _ := l.exists.Get(made.Ref())
	if noun != "" || journal.IdempotentMethod(q.Method) {
		return nil
	}
	l.exists.Add(made.Ref(), q.Noun)
	for _, member := range q.Parameters {
		if xslices.Last(naming.Words(member.Name)) == "name" && len(member.Value) <= longestID {
			l.byName.Add(q.Noun+"/"+member.Value, made.Ref())
		}
	}
	made.Scope = l.inNamespace(made.Scope)
	return []journal.Effect{made}
}

// addressed returns the Ref of the resource whose id is in the request's path, if there is one.
func (l *Ledger) addressed(q *Request) []string {
	if q.Target == "" || len(q.Target) > 4*longestID {
		return nil
	}
	list, id := path.Split(l.Secrets.Hide(q.Target))
	noun := naming.Noun(naming.Words(path.Base(list)))
	return []string{l.inNamespace(resource(noun, id).Ref())}
}

// remove finds what a delete names, by id or by name, in its path or its parameters.
func (l *Ledger) remove(q *Request) {
	values := []string{path.Base(q.Target)}
	if len(q.Segments) > 0 && q.Method == http.MethodDelete {
		values = []string{xslices.Last(q.Segments)} // an id before it is the parent's
	}
	for _, member := range q.Parameters {
		values = append(values, member.Value)
		for _, item := range member.Children {
			values = append(values, item.Value)
		}
	}
	for _, value := range values {
		// To delete the tags of a volume is to name the volume, and to leave it.
		ref := resource(q.Noun, value).Ref()
		hidden := secret.StandIn(value)
		if l.exists.Contains(hidden) {
			ref = hidden
		}
		noun, isKnown := l.exists.Get(ref)
		if isKnown && (noun == q.Noun || q.Method == http.MethodDelete && value == values[0]) {
			l.exists.Add(ref, "")
		}
		for _, noun := range []string{q.Noun, q.Parent} {
			if ref, ok := l.byName.Get(noun + "/" + value); ok {
				l.exists.Add(ref, "")
			}
		}
	}
}
