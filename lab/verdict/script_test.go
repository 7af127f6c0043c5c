package verdict_test

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/journal"
)

// A step writes part of a journal, or adjusts the entry that a step is about to write.
type (
	step   func(*script)
	detail func(*journal.Entry)
)

type script struct {
	now     journal.Moment
	entries []journal.Entry
}

func play(steps ...step) journal.Snapshot {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	s := script{now: journal.Moment{Real: start, Clock: start}}
	for _, do := range steps {
		do(&s)
	}
	return journal.Snapshot{Entries: s.entries}
}

// pace is how long after one answer the next request starts, unless a test says otherwise.
const pace = 100 * time.Millisecond

func wait(d time.Duration) step {
	return func(s *script) { s.now = journal.Moment{Real: s.now.Real.Add(d), Clock: s.now.Clock.Add(d)} }
}

func advance(d time.Duration) step { return func(s *script) { s.now.Clock = s.now.Clock.Add(d) } }

var (
	atOnce      = wait(time.Millisecond - pace)
	overlapping = wait(-time.Millisecond - pace)
)

// call returns the maker of one kind of request, which succeeds unless a detail says otherwise.
func call(op journal.Operation, method, path, target string, effect journal.Effect) func(...detail) step {
	if op.TakesKey() {
		op.KeyName, op.Dialect = "Idempotency-Key", cmp.Or(op.Dialect, new(idempotency.Platform()))
	}
	return func(details ...detail) step {
		return func(s *script) {
			e := journal.Entry{
				Seq: int64(len(s.entries) + 1), Operation: &op, Principal: "alice", KeyScope: "alice",
				Method: method, Path: path, Target: target, Collection: "/volumes", Started: s.now,
				Outcome: journal.Read, Status: 200, SentStatus: 200, Delivery: journal.Delivered,
			}
			wait(2 * time.Millisecond)(s)
			e.Ended = s.now
			if op.Writes() {
				e.Outcome, e.Committed = journal.Executed, true
			}
			if effect.Kind != "" {
				e.Effects = []journal.Effect{{Kind: effect.Kind, Noun: effect.Noun, ID: fmt.Sprint("v", e.Seq)}}
			}
			for _, adjust := range details {
				adjust(&e)
			}
			s.entries = append(s.entries, e)
			wait(pace)(s)
		}
	}
}

var (
	volume = journal.Effect{Kind: journal.Resource, Noun: "volume"}
	action = journal.Effect{Kind: journal.Action}
	none   = journal.Effect{}

	create   = call(journal.Operation{ID: "createVolume", Class: journal.ClassRequired, Creates: true}, "POST", "/volumes", "", volume)
	stop     = call(journal.Operation{ID: "stop", Class: journal.ClassOptional}, "POST", "/volumes/v1/stop", "/volumes/v1", action)
	start    = call(journal.Operation{ID: "start", Class: journal.ClassOptional}, "POST", "/volumes/v1/start", "/volumes/v1", action)
	remove   = call(journal.Operation{ID: "deleteVolume", Class: journal.ClassOptional}, "DELETE", "/volumes/v1", "/volumes/v1", action)
	patch    = call(journal.Operation{ID: "updateVolume", Class: journal.ClassConditional}, "PATCH", "/volumes/v1", "/volumes/v1", none)
	putTags  = call(journal.Operation{ID: "replaceTags", Class: journal.ClassReplace}, "PUT", "/volumes/v1/tags", "/volumes/v1", none)
	rotate   = call(journal.Operation{ID: "rotate", Class: journal.ClassRepeats}, "POST", "/volumes/v1/rotate", "/volumes/v1", journal.Effect{Kind: journal.Rotation})
	report   = call(journal.Operation{ID: "report", Class: journal.ClassOptional, Dialect: new(idempotency.Metered()), ConfirmingReads: []string{"listWorks"}}, "POST", "/report", "", journal.Effect{Kind: journal.Charge})
	get      = call(journal.Operation{ID: "getVolume", Class: journal.ClassRead}, "GET", "/volumes/v1", "/volumes/v1", none)
	getOther = call(journal.Operation{ID: "getVolume", Class: journal.ClassRead}, "GET", "/volumes/x", "/volumes/x", none)
	getOp    = call(journal.Operation{ID: "getOperation", Class: journal.ClassRead}, "GET", "/operations/o1", "/operations/o1", none)
	list     = call(journal.Operation{ID: "listVolumes", Class: journal.ClassRead}, "GET", "/volumes", "", none)
	works    = func() step {
		return call(journal.Operation{ID: "listWorks", Class: journal.ClassRead}, "GET", "/works", "", none)(func(e *journal.Entry) { e.Collection = "/works" })
	}
)

func key(k string) detail       { return func(e *journal.Entry) { e.Key = k } }
func body(b string) detail      { return func(e *journal.Entry) { e.Fingerprint = b } }
func ifMatch(tag string) detail { return func(e *journal.Entry) { e.IfMatch = tag } }
func firstSent(d string) detail { return func(e *journal.Entry) { e.FirstSent = d } }
func by(who string) detail      { return func(e *journal.Entry) { e.Principal, e.KeyScope = who, who } }

func answeredWith(name, value string) detail {
	return func(e *journal.Entry) { e.Response = journal.NewCapture(http.Header{name: {value}}, nil) }
}

func answer(outcome journal.Outcome, status int) detail {
	return func(e *journal.Entry) {
		e.Outcome, e.Status, e.SentStatus, e.Committed, e.Effects = outcome, status, status, false, nil
	}
}

func refused(status int) detail { return answer(journal.Rejected, status) }

func throttled(status int, retryAfter time.Duration) detail {
	return func(e *journal.Entry) { refused(status)(e); e.RetryAfter = retryAfter }
}

var (
	replayed = answer(journal.Replayed, 200)
	inFlight = answer(journal.InFlight, 409)
	mismatch = answer(journal.Mismatch, 409)
)

func lost(e *journal.Entry)      { e.Delivery, e.SentStatus = journal.Dropped, 0 }
func neverRan(e *journal.Entry)  { refused(0)(e); lost(e) }
func cut(e *journal.Entry)       { e.Delivery = journal.Truncated }
func hungUp(e *journal.Entry)    { e.Delivery, e.SentStatus = journal.HungUp, 0 }
func failed(e *journal.Entry)    { e.SentStatus = 500 }
func busy(e *journal.Entry)      { refused(409)(e); e.Retryable = true }
func timedOut(e *journal.Entry)  { e.Status, e.SentStatus = 502, 502 }
func keyHeld(e *journal.Entry)   { e.KeyHeld = true }
func badKey(e *journal.Entry)    { e.KeyInvalid = true }
func usedNonce(e *journal.Entry) { refused(400)(e); e.NonceReused = true }
func oldStamp(e *journal.Entry)  { e.StaleTimestamp = true }
func working(e *journal.Entry) {
	answer("", 0)(e)
	e.Working, e.Ended, e.Delivery = true, journal.Moment{}, ""
}

func on(target string) detail {
	return func(e *journal.Entry) { e.Target, e.Path = target, target }
}

func dated(e *journal.Entry) { e.RetryAfterDate = true }

func sends(body string) detail {
	return func(e *journal.Entry) { e.Fingerprint, e.Request = "of "+body, journal.NewCapture(nil, []byte(body)) }
}

// stalls is a request of which only the given start of the body arrives.
func stalls(start string) detail {
	return func(e *journal.Entry) { sends(start)(e); refused(400)(e); hungUp(e); e.Incomplete = true }
}
