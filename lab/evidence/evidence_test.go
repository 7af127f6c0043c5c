package evidence_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/evidence/observer"
	"github.com/onceplane/onceplane/lab/journal"
)

// fill puts the number of a thing in place of @, and that of the request in place of %.
func fill(template string, thing, request int) string {
	return strings.NewReplacer("@", fmt.Sprint(thing), "%", fmt.Sprint(request)).Replace(template)
}

func TestTheResponsesShowHowOftenAWriteRan(t *testing.T) {
	const unknown, harmless, once, twice = evidence.Unknown, evidence.Harmless, evidence.Once, evidence.Twice
	for name, c := range map[string]struct {
		line, sent, got, header, named, read string
		// ifRanTwice is the answer for a server that ran both attempts, and ifRanOnce for one that did not.
		ifRanTwice, ifRanOnce evidence.Count
	}{
		"an id":               {got: `{"id": "ord_@"}`, named: "ord_@", ifRanTwice: twice, ifRanOnce: once},
		"an unusual id":       {got: `{"pspReference": "PSP@X", "requestId": "r%"}`, ifRanTwice: twice, ifRanOnce: once},
		"a resource's name":   {got: `{"name": "things/t@", "createTime": "2026-12-31T10:00:0%Z"}`, ifRanTwice: twice, ifRanOnce: once},
		"an id in a header":   {header: "m@abc", ifRanTwice: twice, ifRanOnce: once},
		"a header, and body":  {header: "m@abc", got: `{"ok": true}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"an id in plain text": {got: "job-000@\n", ifRanTwice: twice, ifRanOnce: once},
		"ids in a batch": {sent: `{"Entries": [{"Id": "a"}, {"Id": "b"}]}`, named: "a",
			got: `{"Successful": [{"Id": "a", "MessageId": "x@"}, {"Id": "b", "MessageId": "y@"}]}`, ifRanTwice: twice, ifRanOnce: once},
		"a status that moves on":   {got: `{"id": "ord_@", "status": "step%"}`, named: "ord_@", ifRanTwice: twice, ifRanOnce: once},
		"more that differs":        {got: `{"id": "ord_@", "items": %}`, named: "ord_@", ifRanTwice: twice, ifRanOnce: unknown},
		"nothing":                  {got: `{"ok": true}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a time":                   {got: `{"ts": "176720000@.000100"}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a cursor":                 {got: `{"next_cursor": "abcdef%"}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a credential":             {got: `{"token": "***"}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a value on reads too":     {got: `{"tag": "abcdef%"}`, read: `{"tag": "uvwxyz%"}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"an id on reads too":       {got: `{"id": "abc%"}`, named: "abc%", read: `{"id": "xyz%"}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a thing that is read":     {got: `{"tag": "abcdef@"}`, read: `{"tag": "abcdef@"}`, ifRanTwice: twice, ifRanOnce: once},
		"an echo":                  {sent: `{"try": "abcdef%"}`, got: `{"receipt": "of-abcdef%"}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a wallet's id":            {got: `{"id": "wallet_1"}`, named: "wallet_1", ifRanTwice: unknown, ifRanOnce: unknown},
		"a balance":                {sent: `{"n": {"N": "10"}}`, got: `{"id": "w_1", "balance": "@0"}`, named: "w_1", ifRanTwice: twice, ifRanOnce: unknown},
		"a version":                {sent: `{"n": 1}`, got: `{"version": %, "quota": {"used": %}}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"an amount of one":         {sent: `{"amount": 1}`, got: `{"balance": @}`, ifRanTwice: twice, ifRanOnce: unknown},
		"a 1 that is no amount":    {sent: `{"seats": 1}`, got: `{"saves": %}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a PATCH that counts down": {line: "PATCH /files/a", sent: `{"$inc": {"stock": -1}}`, got: `{"stock": -@}`, ifRanTwice: twice, ifRanOnce: unknown},
		"a PATCH that increments":  {line: "PATCH /files/a", sent: `{"likes": {"__op": "Increment"}}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a PUT of a new sum":       {line: "PUT /files/a", sent: `{"balance": %0}`, ifRanTwice: unknown, ifRanOnce: unknown},
		"a PUT with a new time":    {line: "PUT /files/a", sent: `{"n": 5, "sent_at": %}`, ifRanTwice: harmless, ifRanOnce: harmless},
		"a PUT at a new path":      {line: "PUT /send/txn000%", got: `{"event_id": "ev@"}`, ifRanTwice: twice, ifRanOnce: once},
		"a PUT":                    {line: "PUT /files/a", got: `{"id": "v@"}`, named: "v@", ifRanTwice: harmless, ifRanOnce: harmless},
		"a PATCH":                  {line: "PATCH /files/a", sent: `{"rank": 1}`, got: `{"edits": %}`, ifRanTwice: harmless, ifRanOnce: harmless},
		"a PATCH that adds":        {line: "PATCH /files/a", sent: `{"add": 10}`, got: `{"sum": @0}`, ifRanTwice: twice, ifRanOnce: harmless},
		"a PATCH that appends":     {line: "PATCH /files/a", sent: `[{"op": "add", "path": "/tags/-"}]`, ifRanTwice: unknown, ifRanOnce: unknown},
	} {
		t.Run(name, func(t *testing.T) {
			write := func(thing, request int) call {
				written := call{line: "POST /do", sent: fill(c.sent, thing, request), got: fill(c.got, thing, request), named: fill(c.named, thing, request)}
				if c.line != "" {
					written.line = fill(c.line, thing, request)
				}
				if c.header != "" {
					written.header = http.Header{"X-Message-Id": {fill(c.header, thing, request)}}
				}
				return written
			}
			clean := func(n int) []journal.Entry {
				return entries(write(n, n), call{line: "GET /other", got: fill(c.read, n, n)})
			}
			baseline := evidence.Learn(clean(1), clean(2), false)

			for second, want := range map[int]evidence.Count{4: c.ifRanTwice, 3: c.ifRanOnce} {
				run := entries(write(3, 3).isLost(), write(second, 4))

				answer := baseline.Of(run, true).HowOften(&run[0], &run[1])

				assert.Equal(t, want, answer.Ran, "with thing %d: %s", second, answer.Why)
			}
		})
	}
}

func TestANewIDIsNoSecondThingIfTheResponseDeniesTheWork(t *testing.T) {
	for got, want := range map[string]evidence.Count{
		`{"id": "b", "ok": false}`:           evidence.Unknown,
		`{"id": "b", "status": "DUPLICATE"}`: evidence.Unknown,
		`{"id": "b", "isDuplicate": true}`:   evidence.Unknown,
		`{"id": "b", "ok": true}`:            evidence.Twice,
		`{"id": "b", "status": "queued"}`:    evidence.Twice,
	} {
		run := entries(call{line: "POST /do", got: `{"id": "a", "ok": true}`, named: "a", lost: true}, call{line: "POST /do", got: got, named: "b"})

		assert.Equal(t, want, evidence.Of(run).HowOften(&run[0], &run[1]).Ran, got)
	}
}

func TestOnlyARequestTooManyIsARepeat(t *testing.T) {
	mail := func(to, attempt string) call {
		return call{line: "POST /mail", sent: `{"to": "` + to + `", "try_id": "` + attempt + `"}`}
	}
	order := func(id string) call { return call{line: "POST /orders", named: id, got: `{"id": "` + id + `"}`} }
	remove := func(id string) call { return call{line: "DELETE /orders/" + id} }
	pay := func(id string) call { return call{line: "POST /pay", sent: `{"order": "` + id + `"}`} }
	clean := func(n string) []journal.Entry {
		return entries(mail("ann", "a"+n), mail("bob", "b"+n), order("order"+n), pay("order"+n))
	}
	baseline := evidence.Learn(clean("1"), clean("2"), false)

	for name, c := range map[string]struct {
		calls []call
		want  string
	}{
		"the same as the clean run": {calls: []call{mail("ann", "x"), mail("bob", "y"), order("order3"), pay("order3")}},
		"a retry with a new id":     {[]call{mail("ann", "x").isLost(), mail("ann", "z"), mail("bob", "y")}, "1-2 "},
		"a job that is run again":   {[]call{mail("ann", "x"), mail("bob", "y"), mail("ann", "z"), mail("bob", "w")}, "1-3 2-4 "},
		"a retry in other words":    {[]call{mail("ann", "x"), mail("bob", "y").isLost(), mail("robert", "z")}, "2-3 "},
		"a report of the failure":   {calls: []call{mail("ann", "x"), mail("bob", "y"), order("order3").isLost(), mail("admin", "z")}},
		"a replacement":             {calls: []call{order("order3"), pay("order3").isLost(), remove("order3"), order("order4"), pay("order4")}},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			for _, repeat := range baseline.Of(entries(c.calls...), true).Repeats() {
				got += fmt.Sprintf("%d-%d ", repeat.Earlier.Seq, repeat.Later.Seq)
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestARequestTooManyIsUnknownIfItMayBeMeant(t *testing.T) {
	form := func(token string) call { return call{line: "GET /form", got: `{"form": "` + token + `"}`} }
	send := func(token, id string) call {
		return call{line: "POST /send", sent: `{"form": "` + token + `"}`, named: id}
	}
	beat := func(id string) call { return call{line: "POST /beats", named: id} }
	baseline := evidence.Learn(
		entries(form("form-1"), send("form-1", "s1"), beat("b1")),
		entries(form("form-2"), send("form-2", "s2"), beat("b2"), beat("b3")), false)

	for name, c := range map[string]struct {
		calls []call
		want  evidence.Count
	}{
		"the same token":      {[]call{form("form-3"), send("form-3", "s3").isLost(), send("form-3", "s4")}, evidence.Twice},
		"a fresh token":       {[]call{form("form-3"), send("form-3", "s3").isLost(), form("form-4"), send("form-4", "s4")}, evidence.Unknown},
		"a count that varies": {[]call{beat("b4"), beat("b5"), beat("b6")}, evidence.Unknown},
		"and a lost response": {[]call{beat("b4"), beat("b5").isLost(), beat("b6")}, evidence.Twice},
	} {
		run := baseline.Of(entries(c.calls...), true)

		require.Len(t, run.Repeats(), 1, name)
		assert.Equal(t, c.want, run.HowOften(run.Repeats()[0].Earlier, run.Repeats()[0].Later).Ran, name)
	}
}

func printed(t *testing.T, from, to int) observer.Span {
	t.Helper()
	start, err := observer.Read(fmt.Appendf(nil, "charges %d", from))
	require.NoError(t, err)
	end, err := observer.Read(fmt.Appendf(nil, "charges %d", to))
	require.NoError(t, err)
	return observer.Span{Start: start, End: end}
}

func TestTheObserverConvictsAnyRunAndAcquitsOnlyWhatItSees(t *testing.T) {
	charge := call{line: "POST /charge", got: "{}"}
	tip := call{line: "POST /tip", got: "{}", key: "k"}
	mail := call{line: "POST /mail", got: "{}"}
	undo := call{line: "POST /refund", got: "{}"}
	baseline := evidence.Learn(entries(charge, tip, mail, undo), entries(charge, tip, mail, undo), false)
	require.NoError(t, baseline.Observe(evidence.Observation{Span: printed(t, 0, 1)}, evidence.Observation{
		Span: printed(t, 1, 2),
		Steps: []evidence.Step{
			{Seq: 1, Span: printed(t, 1, 2)}, {Seq: 2, Span: printed(t, 2, 3)}, {Seq: 3, Span: printed(t, 3, 3)}, {Seq: 4, Span: printed(t, 3, 2)},
		},
	}))
	assert.True(t, baseline.Sees("POST /charge"))
	assert.False(t, baseline.Sees("POST /mail"))

	for name, c := range map[string]struct {
		calls  []call
		moved  int
		failed bool
		ran    evidence.Count // of the first two calls
		want   []evidence.Difference
	}{
		"a charge too many": {calls: []call{charge.isLost(), charge, tip, mail, undo}, moved: 2, ran: evidence.Twice,
			want: []evidence.Difference{{Text: "charges: +2, where the clean run had +1", Surplus: true}}},
		"a retry that was recognised": {calls: []call{charge.isLost(), charge, tip, mail, undo}, moved: 1, ran: evidence.Once},
		"a mail that it cannot see":   {calls: []call{mail.isLost(), mail, charge, tip, undo}, moved: 1, ran: evidence.Unknown},
		"a key that was ignored":      {calls: []call{tip.isLost(), tip, charge, mail, undo}, moved: 2, ran: evidence.Twice},
		"work left out": {calls: []call{mail, mail, undo}, moved: -1,
			want: []evidence.Difference{{Text: "charges: -1, where the clean run had +1"}}},
		"a failure before the clean-up": {calls: []call{mail, mail, charge, tip}, moved: 2, failed: true},
		"a failure after a good retry":  {calls: []call{charge.isLost(), charge}, moved: 1, failed: true, ran: evidence.Once},
		"a failure after a duplicate": {calls: []call{charge.isLost(), charge}, moved: 2, failed: true, ran: evidence.Twice,
			want: []evidence.Difference{{Text: "charges: +2, where the clean run had +1", Surplus: true}}},
	} {
		t.Run(name, func(t *testing.T) {
			record := entries(c.calls...)
			run := baseline.Of(record, !c.failed)

			require.NoError(t, run.Observe(printed(t, 5, 5+c.moved), !c.failed))

			assert.ElementsMatch(t, c.want, run.Differences())
			assert.Equal(t, c.ran, run.HowOften(&record[0], &record[1]).Ran)
		})
	}
}

func TestAKeyThatComesAgainInTheSecondCleanRunIsAnErrorOnlyIfItCounts(t *testing.T) {
	for key, counts := range map[string]bool{"0": true, "txn-0": true, "invoice-1": false, "order-4711": false} {
		send := call{line: "POST /send", key: key, sent: `{"text": "one"}`, got: `{"event_id": "abc123"}`}
		again := send
		again.sent = `{"text": "two"}`
		record := entries(again)

		_, second := evidence.Learn(entries(send), record, false).Clean()
		_, mended := evidence.Learn(entries(send), entries(again.getting(`{"event_id": "def456"}`)), false).Clean()

		assert.Equal(t, &evidence.Restart{ReturnedID: "abc123", Counts: counts}, second.Restart(&record[0]), key)
		assert.Nil(t, mended.Restart(&record[0]), key)
	}
}

// moto gives a message that it has deduplicated a new id.
func TestTheObserverOverrulesTwoIDsUnderOneKey(t *testing.T) {
	send := func(key, id string) call { return call{line: "POST /messages", key: key, named: id} }
	baseline := evidence.Learn(entries(send("k1", "m1")), entries(send("k2", "m2")), false)
	second := evidence.Observation{Span: printed(t, 1, 2), Steps: []evidence.Step{{Seq: 1, Span: printed(t, 1, 2)}}}
	require.NoError(t, baseline.Observe(evidence.Observation{Span: printed(t, 0, 1)}, second))
	record := entries(send("k3", "m3").isLost(), send("k3", "m4"))

	for _, finished := range []bool{true, false} {
		run := baseline.Of(record, finished)
		require.Equal(t, evidence.Twice, run.HowOften(&record[0], &record[1]).Ran)

		require.NoError(t, run.Observe(printed(t, 2, 3), finished))

		assert.Equal(t, evidence.Once, run.HowOften(&record[0], &record[1]).Ran)
	}
}
