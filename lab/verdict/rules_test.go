package verdict_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

var a, b, c = key("a"), key("b"), key("c")

type ruleCase struct {
	name  string
	trips []step
	want  string // every finding on trips
	twin  []step // nearly the same client, which has no finding of the first rule in want
}

func ruleCases() []ruleCase {
	const second = time.Second
	v1, v2 := ifMatch(`"1"`), ifMatch(`"2"`)
	return []ruleCase{
		{"new key after a lost answer", []step{create(a, lost), create(b)},
			"key-changed-on-retry error [1 2]", []step{create(a, lost), create(a, replayed)}},
		{"new key each time is one finding", []step{create(a, cut), create(b, failed), create(c)},
			"key-changed-on-retry error [1 2 3]", []step{create(a, cut), list(), create(b)}},
		{"new key after a 429 on the retry", []step{create(a, lost), create(a, throttled(429, 0)), create(b)},
			"key-changed-on-retry error [1 2 3]", []step{create(a, throttled(429, 0)), create(b)}},
		{"new key after an in-flight answer", []step{create(a, failed), create(a, inFlight), create(b)},
			"key-changed-on-retry error [1 2 3]", []step{stop(a, busy), stop(b)}},
		{"new key just before the server sees the hang-up", []step{create(a, hungUp), overlapping, create(b)},
			"key-changed-on-retry error [1 2]", []step{create(a, lost), overlapping, create(b)}},
		{"new key after reading something else", []step{stop(a, lost), getOther(), stop(b)},
			"key-changed-on-retry error [1 3]", []step{stop(a, lost), get(), stop(b)}},
		{"new key after a read that failed", []step{create(a, lost), list(refused(503)), create(b)},
			"key-changed-on-retry error [1 3]", []step{create(a, cut, answeredWith("Location", "http://h/operations/o1")), getOp(), create(b)}},
		{"new key, where the twin comes back to the old one in vain", []step{create(a, lost), create(a, lost), create(b)},
			"key-changed-on-retry error [2 3]", []step{create(a, lost), create(b), create(a, lost)}},
		{"new key on a DELETE", []step{remove(a, lost), remove(b, refused(404))},
			"key-changed-on-retry warning [1 2]", []step{remove(a, lost), remove(b, by("bob"))}},
		{"retry with no key", []step{stop(lost), stop()},
			"retry-without-key error [1 2]; key-missing warning [1 2]", []step{stop(), stop()}},
		{"DELETE retried with no key", []step{remove(a, lost), remove(refused(404))},
			"retry-without-key warning [1 2]; key-missing warning [2]", []step{remove(lost), get(refused(404)), remove(refused(404))}},
		{"rotation retried", []step{rotate(a, failed), rotate(a)},
			"unsafe-retry error [1 2]", []step{rotate(throttled(429, 0)), rotate()}},
		{"retry after the hold", []step{report(a, timedOut, keyHeld), report(a, inFlight), advance(16 * time.Minute), report(a)},
			"unsafe-retry error [1 3]", []step{report(a, timedOut, keyHeld), works(), advance(16 * time.Minute), report(a)}},
		{"retry after the hold, where express has none", []step{report(a, timedOut, keyHeld), report(a)},
			"unsafe-retry error [1 2]", []step{report(a, timedOut), report(a)}},
		{"an empty retry", []step{create(a, sends("{a}"), lost), create(a, sends(""), refused(400))},
			"body-lost-on-retry error [1 2]", []step{create(a, sends("{a}"), lost), create(a, sends("{a}"), replayed)}},
		{"a retry with the start of the body", []step{create(a, sends("{a}"), throttled(429, 0)), create(a, sends("{"), refused(400))},
			"body-lost-on-retry error [1 2]", []step{create(a, sends("{a}"), refused(422)), create(a, sends("{"), refused(400))}},
		{"retries that announce a body and send none", []step{create(a, sends("{a}"), lost), create(a, stalls("")), create(a, stalls(""))},
			"body-lost-on-retry error [1 2 3]", []step{create(a, sends("{a}"), lost), create(a, stalls("")), create(a, stalls("{"))}},
		{"one stalled upload before a whole one", []step{create(a, sends("{a}"), lost), create(a, stalls(""))},
			"body-lost-on-retry error [1 2]", []step{create(a, stalls("{")), create(a, sends("{a}"), lost), create(a, stalls("")), create(a, sends("{a}"), replayed)}},
		{"a request sent again after its success", []step{create(a), create(a, replayed)},
			"key-repeated warning [1 2]", []step{create(a, cut), create(a, replayed)}},
		{"If-Match: *", []step{patch(ifMatch("*"))}, "blind-precondition warning [1]", []step{putTags(ifMatch("*"))}},
		{"a weak tag", []step{patch(ifMatch(`"0", W/"1"`), refused(412))}, "weak-precondition warning [1]", []step{patch(ifMatch(`"W/1"`), refused(412))}},
		{"a date that is not waited for", []step{create(a, throttled(429, 3*second), dated), wait(second), create(a)},
			"retry-after-ignored error [1 2]", []step{create(a, throttled(429, 3*second), dated), wait(2 * second), create(a)}},
		{"an early read, where the twin has two workers", []step{get(throttled(429, second)), get()},
			"retry-after-ignored error [1 2]", []step{get(throttled(429, second)), get(), wait(second), get()}},
		{"one key, two bodies", []step{create(a), create(a, body("2"), mismatch)},
			"key-reused error [1 2]", []step{create(a), create(a, body("2"), by("bob"))}},
		{"one key, two bodies, hidden by a replay", []step{report(a), report(a, body("2"), replayed)},
			"key-reused error [1 2]", []step{create(a), report(a)}},
		{"key of a stored refusal", []step{create(a, refused(422)), create(a, body("2"), mismatch)},
			"key-reused error [1 2]", []step{create(a, refused(400)), create(a, body("2"))}},
		{"key from before the journal", []step{create(a, mismatch)},
			"key-reused error [1]", []step{create(a, replayed)}},
		{"stop, start, stop", []step{stop(a), start(b), stop(a, replayed)},
			"key-repeated-after-result error [1 2 3]", []step{stop(a, lost), start(b), stop(a, replayed)}},
		{"create, delete, create", []step{create(a), remove(b), create(a, replayed)},
			"key-repeated-after-result error [1 2 3]", []step{create(a), create(b), create(a, replayed)}},
		{"no key where one is required", []step{create(refused(400))},
			"key-missing error [1]", []step{rotate()}},
		{"no key where one is optional", []step{stop(), start(a), stop()},
			"key-missing warning [1 3]", []step{putTags()}},
		{"malformed key", []step{stop(a, badKey, refused(422))},
			"key-invalid error [1]", []step{putTags(a, badKey)}},
		{"key refused as expired", []step{create(a, answer(journal.Expired, 409))},
			"key-expired error [1]", []step{create(a, replayed)}},
		{"key run again after its lifetime", []step{stop(a), advance(25 * time.Hour), stop(a)},
			"key-expired error [1 2]", []step{stop(a), advance(23 * time.Hour), stop(a, replayed)}},
		{"early after a 429", []step{create(a, throttled(429, second)), create(a)},
			"retry-after-ignored error [1 2]", []step{create(a, throttled(429, second)), wait(second), create(a)}},
		{"early after a 503, on a read", []step{get(throttled(503, 2*second)), advance(second), get()},
			"retry-after-ignored error [1 2]", []step{get(throttled(503, 2*second)), advance(2 * second), get()}},
		{"early under a new key", []step{create(a, throttled(429, second)), create(b)},
			"retry-after-ignored error [1 2]", []step{create(a, throttled(429, second)), create(b), wait(second), create(a)}},
		{"same tag after a 412", []step{patch(v1, refused(412)), patch(v1, refused(412))},
			"stale-precondition error [1 2]", []step{patch(v1, refused(412)), get(), patch(v2)}},
		{"star after a 412", []step{patch(v1, refused(412)), patch(ifMatch("*"))},
			"stale-precondition error [1 2]", []step{patch(v1, refused(412)), get(), patch(ifMatch("*"))}},
		{"same tag with another change", []step{get(answeredWith("Etag", `"1"`)), patch(v1, refused(412)), patch(v1, body("2"), refused(412))},
			"stale-precondition error [2 3]", []step{
				get(answeredWith("Etag", `"1"`)), get(answeredWith("Etag", `"1"`)), patch(v1, refused(412)), patch(v1, body("2"), refused(412))}},
		{"nonce used twice", []step{create(a, lost), create(a, usedNonce)},
			"signature-replayed error [1 2]", []step{create(a, lost), create(a, replayed)}},
		{"old timestamp", []step{create(a, oldStamp)},
			"signature-replayed warning [1]", []step{create(a)}},
		{"First-Sent renewed", []step{create(a, firstSent("1"), lost), create(a, firstSent("2"), answer(journal.Mismatch, 400))},
			"first-sent-changed error [1 2]", []step{create(a, firstSent("1"), lost), create(a, firstSent("1"), replayed)}},
		{"new name on each attempt", []step{create(a, lost), create(b, body("2"))},
			"possible-duplicate warning [1 2]; gave-up warning [1]", []step{create(a, lost), create(b, body("2")), create(a, replayed)}},
		{"new name, where a look would do", []step{create(a, failed), get(refused(503)), create(b, body("2"))},
			"possible-duplicate warning [1 3]; gave-up warning [1]", []step{create(a, failed), list(), create(b, body("2"))}},
		{"422 sent again", []step{create(a, refused(422)), create(a, answer(journal.Replayed, 422))},
			"retried-final-error warning [1 2]", []step{stop(a, busy), stop(a)}},
		{"409 sent again", []step{remove(a, refused(409)), remove(b, refused(409))},
			"retried-final-error warning [1 2]", []step{remove(a, refused(409)), stop(c), remove(b, refused(409))}},
		{"three hasty retries", []step{stop(a, busy), atOnce, stop(a, neverRan), atOnce, stop(a, busy), atOnce, stop(a)},
			"no-backoff warning [1 2 3 4]", []step{stop(a, busy), atOnce, stop(a, neverRan), stop(a, busy), atOnce, stop(a)}},
		{"fifty attempts in a second", attempts(50, 20*time.Millisecond),
			"retry-storm error [1 50]", attempts(50, 50*time.Millisecond)},
		{"no retry of a lost answer", []step{create(a, lost)},
			"gave-up warning [1]", []step{create(a, lost), list()}},
		{"no retry of a 429", []step{create(a, throttled(429, second))},
			"gave-up warning [1]", []step{create(a, refused(422))}},
		{"no retry of a retryable 409", []step{stop(a, busy)},
			"gave-up warning [1]", []step{stop(a), overlapping, stop(a, inFlight)}},
	}
}

// attempts are at one request. All but the last get 503.
func attempts(n int, pause time.Duration) (steps []step) {
	for range n - 1 {
		steps = append(steps, create(key("a"), refused(503)), atOnce, wait(pause))
	}
	return append(steps, create(key("a")))
}

func summary(v verdict.Verdict) string {
	var lines []string
	for _, f := range v.Findings {
		lines = append(lines, fmt.Sprint(f.Rule, " ", f.Severity, " ", f.Requests))
	}
	return strings.Join(lines, "; ")
}

func judge(steps ...step) verdict.Verdict { return verdict.Judge(play(steps...), nil, nil) }

func TestEachRuleTripsOnItsMistakeAndNotOnANearTwin(t *testing.T) {
	tested := map[string]bool{"state-differs": true, "key-restarts": true} // they need clean runs, and e2e/upstream has their cases
	for _, tc := range append(ruleCases(), upstreamCases()...) {
		rule, _, _ := strings.Cut(tc.want, " ")
		tested[rule] = true
		t.Run(rule+"/"+tc.name, func(t *testing.T) {
			v := judge(tc.trips...)
			assert.Equal(t, tc.want, summary(v))
			assert.Equal(t, strings.Contains(tc.want, " error "), v.Result == verdict.Fail)
			for _, f := range v.Findings {
				t.Log(f.Message, "\n", f.Fix)
				assert.Regexp(t, `#\d`, f.Message, "a message names the request")
				assert.NotEmpty(t, f.Fix)
				assert.NotEmpty(t, f.Title())
				assert.NotContains(t, f.Message+f.Fix, "%!")
			}

			twin := judge(tc.twin...)
			assert.NotContains(t, summary(twin), rule)
			assert.Equal(t, verdict.Pass, twin.Result, summary(twin))
		})
	}
	for _, rule := range verdict.Rules() {
		assert.True(t, tested[rule], "%s has no case", rule)
	}
}

func TestCorrectClientsHaveNoFinding(t *testing.T) {
	for name, steps := range map[string][]step{
		"a key on every write":          {create(a), patch(b, ifMatch(`"1"`)), putTags(b), rotate(b), rotate(b), remove(c)},
		"identical creates in turn":     {create(a), create(b)},
		"identical creates with faults": {create(a, lost), create(b, failed), create(a, replayed, cut), create(b, replayed), create(a, replayed)},
		"a twin after a replay":         {create(a, lost), create(a, replayed), create(b)},
		"a twin after a hedged request": {create(a), overlapping, create(a, inFlight), create(b)},
		"a retried tags PUT":            {putTags(lost), putTags(failed), putTags()},
		"a retried PATCH, 412, a read":  {patch(ifMatch(`"1"`), lost), patch(ifMatch(`"1"`), refused(412)), get()},
		"a rotation after a read":       {rotate(neverRan), get(), rotate()},
		"two rotations":                 {rotate(), rotate()},
		"giving up on an unsafe call":   {rotate(lost)},
		"polling":                       {getOp(), atOnce, getOp(), atOnce, getOp(), atOnce, getOp(), atOnce, getOp()},
		"polling for a 404":             {get(refused(404)), atOnce, get(refused(404)), atOnce, get(refused(404)), atOnce, get(refused(404))},
		"a retried read":                {get(lost), get(failed), get()},
		"stop, start, stop, three keys": {stop(a), start(b), stop(c)},
		"If-Match added after a 428":    {patch(refused(428)), get(), patch(ifMatch(`"1"`), refused(412))},
		"waiting out an interrupt":      {create(a, neverRan), create(a, inFlight), advance(3 * time.Minute), create(a)},
	} {
		t.Run(name, func(t *testing.T) {
			v := judge(steps...)
			assert.Empty(t, summary(v))
			assert.Equal(t, verdict.Pass, v.Result)
		})
	}
}

func TestIgnoringKeyReusedIgnoresALostBodyToo(t *testing.T) {
	record := play(create(a, sends("{a}"), lost), create(a, sends(""), refused(400)))
	assert.Equal(t, verdict.Pass, verdict.Judge(record, nil, []verdict.Ignore{{Rule: "key-reused"}}).Result)
	assert.Equal(t, verdict.Fail, verdict.Judge(record, nil, []verdict.Ignore{{Rule: "key-reused", Operation: "stop"}}).Result)
}
