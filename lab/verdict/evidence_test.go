package verdict_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

func upstream(name string, class journal.Class, method string) func(...detail) step {
	return call(journal.Operation{ID: name, Class: class, UserAPI: true, Proxied: true}, method, "/"+name, "", none)
}

func names(id string) detail {
	return func(e *journal.Entry) {
		e.ReturnedID = id
		e.Status = http.StatusCreated
	}
}

// slow is an attempt that the client leaves open until after its retry has ended.
func slow(e *journal.Entry) {
	hungUp(e)
	e.Ended.Real = e.Ended.Real.Add(time.Second)
}

func answersLate(e *journal.Entry) { e.Ended.Real = e.Ended.Real.Add(time.Second) }

func injected(e *journal.Entry) { e.Fault = "reject" }

// upstreamCases are those in which only the responses show what a retry did.
func upstreamCases() []ruleCase {
	var (
		order  = upstream("order", journal.ClassRepeats, "POST")
		put    = upstream("put", journal.ClassReplace, "PUT")
		pay    = upstream("pay", journal.ClassOptional, "POST")
		cancel = upstream("cancel", journal.ClassOptional, "POST")
		search = upstream("search", journal.ClassRead, "GET")(func(e *journal.Entry) { e.Collection = "/search" })
		broke  = answer(journal.Unknown, 500)
		x, y   = names("x"), names("y")
	)
	return []ruleCase{
		{"upstream names two things", []step{order(lost, x), order(y)},
			"unsafe-retry error [1 2]", []step{order(lost, x), order(x)}},
		{"upstream names two things, with a refusal and another read between", []step{order(lost, x), order(refused(503)), search, order(y)},
			"unsafe-retry error [1 4]", []step{order(neverRan), order(y)}},
		{"upstream names nothing", []step{order(lost), order()},
			"possible-duplicate warning [1 2]", []step{put(lost), put()}},
		{"upstream fails, perhaps after the work", []step{order(broke), order(y)},
			"possible-duplicate warning [1 2]", []step{order(refused(429)), order(y)}},
		{"a retry overlaps an attempt that the client gave up on", []step{order(slow, x), order(y)},
			"unsafe-retry error [1 2]", []step{order(slow, x), overlapping, order(y)}},
		{"a copy overtakes an attempt that the client still waits for", []step{order(answersLate, x), order(y)},
			"possible-duplicate warning [1 2]", []step{order(answersLate, x), atOnce, order(y), order(names("z"))}},
		{"a retry under one key with a new time", []step{pay(a, sends(`{"at": 1767200001}`), lost), pay(a, sends(`{"at": 1767200002}`))},
			"body-changed-on-retry warning [1 2]", []step{pay(a, sends(`{"at": 1767200001}`), lost), pay(a, sends(`{"at": 1767200001}`))}},
		{"a retry under one key with a new amount", []step{pay(a, sends(`{"n": 1}`), lost), pay(a, sends(`{"n": 2}`))},
			"key-reused error [1 2]; gave-up warning [1]", []step{pay(a, sends(`{"n": 1}`), lost), pay(a, sends(`{"n": 1}`))}},
		{"upstream names two things under one key", []step{pay(a, lost, x), pay(a, y)},
			"server-ignored-key warning [1 2]", []step{pay(a, lost, x), pay(a, replayed, x)}},
		{"new key on an upstream, where any read may show that nothing was made", []step{pay(a, neverRan), pay(b, y)},
			"key-changed-on-retry error [1 2]", []step{pay(a, neverRan), search, pay(b, y)}},
		{"an upstream's own Retry-After", []step{pay(a, throttled(429, time.Second)), pay(a)},
			"retry-after-ignored error [1 2]", []step{pay(a, throttled(429, time.Second)), wait(time.Second), pay(a)}},
		{"a fault's Retry-After on an upstream", []step{pay(a, throttled(429, time.Second), injected), pay(a)},
			"retry-after-ignored warning [1 2]", []step{pay(a, throttled(429, time.Second), injected), wait(time.Second), pay(a)}},
		{"one key on two operations of an upstream", []step{pay(a), cancel(a)},
			"key-reused warning [1 2]", []step{pay(a, answer(journal.Rejected, 307)), cancel(a)}},
		{"one key on two requests of an upstream's operation", []step{pay(a, body("1")), pay(a, body("2"))},
			"key-reused error [1 2]", []step{pay(a, body("1")), pay(b, body("2"))}},
	}
}

func TestAVerdictThatCannotTellIsInconclusiveAndAPassSaysWhatItRestsOn(t *testing.T) {
	order := upstream("order", journal.ClassRepeats, "POST")
	record := play(order(lost), order())

	doubted := verdict.Judge(record, nil, nil)
	excused := verdict.Judge(record, nil, []verdict.Ignore{{Rule: "possible-duplicate"}})

	assert.Equal(t, verdict.Inconclusive, doubted.Result)
	assert.Equal(t, []string{"it is not known whether order ran twice"}, doubted.Reasons)
	assert.Contains(t, doubted.Findings[0].Fix, "--idempotent order")
	assert.Empty(t, doubted.Basis)
	assert.Equal(t, verdict.Responses, excused.Basis)
	assert.Equal(t, verdict.ExactCounts, judge(create(a)).Basis)
}
