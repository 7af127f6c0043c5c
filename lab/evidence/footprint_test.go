package evidence_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/evidence/observer"
)

func TestOutgoingWritesAreHeldAgainstThoseOfOneRequest(t *testing.T) {
	baseline := evidence.Learn(nil, nil, false)
	footprint := func(since int64, calls ...call) evidence.Footprint {
		f, err := baseline.Footprint(evidence.Window{Outgoing: entries(calls...), Since: since})
		require.NoError(t, err)
		return f
	}
	charge := call{line: "POST /charges", key: "a", named: "ch_1"}
	another := call{line: "POST /charges", key: "b", named: "ch_2"}
	mail := call{line: "POST /send"}
	contact := call{line: "PUT /contacts/ann"}
	one := footprint(0, charge, mail, contact)

	for name, c := range map[string]struct {
		seen evidence.Footprint
		want evidence.Extent
	}{
		"attempts under one key":     {footprint(0, charge, charge, mail), evidence.Same},
		"a PUT again":                {footprint(0, charge, mail, contact, contact), evidence.Same},
		"a report of a failure":      {footprint(0, charge, mail, call{line: "POST /errors"}), evidence.Same},
		"a charge that is refunded":  {footprint(0, charge, call{line: "POST /refunds", sent: `{"charge": "ch_1"}`}, another, mail), evidence.Same},
		"a charge that is deleted":   {footprint(0, charge, call{line: "DELETE /charges/ch_1"}, another, mail), evidence.Same},
		"a refund of something else": {footprint(0, charge, call{line: "POST /refunds", sent: `{"charge": "ch_9"}`}, another, mail), evidence.More},
		"a new key":                  {footprint(0, charge, another), evidence.More},
		"no key":                     {footprint(0, charge, mail, mail), evidence.More},
		"a refused mail":             {footprint(0, charge), evidence.Less},
		"a key of before the window": {footprint(2, charge, mail, charge), evidence.Nothing},
	} {
		assert.Equal(t, c.want, c.seen.WritesAgainst(one).Extent, name)
	}
	assert.Equal(t, evidence.Unseen, one.WritesAgainst(footprint(0, contact)).Extent)
}

func TestWhatTheObserverShowsIsHeldAgainstOneRequest(t *testing.T) {
	span := func(end string) observer.Span {
		before, err := observer.Read([]byte(`{"orders": 0, "stock": 9, "refused": 0, "uptime": 0}`))
		require.NoError(t, err)
		after, err := observer.Read([]byte(end))
		require.NoError(t, err)
		return observer.Span{Start: before, End: after}
	}
	once := span(`{"orders": 1, "stock": 7, "refused": 0, "uptime": 3}`)
	baseline := evidence.Learn(nil, nil, false)
	require.NoError(t, baseline.Observe(
		evidence.Observation{Span: once},
		evidence.Observation{Span: span(`{"orders": 1, "stock": 7, "refused": 0, "uptime": 4}`)},
	))
	one, err := baseline.Footprint(evidence.Window{Span: once})
	require.NoError(t, err)

	for end, want := range map[string]evidence.Extent{
		`{"orders": 1, "stock": 7, "refused": 7, "uptime": 60}`: evidence.Same,
		`{"orders": 1, "stock": 5, "refused": 0, "uptime": 3}`:  evidence.More,
		`{"orders": 1, "stock": 9, "refused": 0, "uptime": 3}`:  evidence.Less,
		`{"orders": 0, "stock": 9, "refused": 1, "uptime": 3}`:  evidence.Nothing,
	} {
		seen, err := baseline.Footprint(evidence.Window{Span: span(end)})

		require.NoError(t, err)
		assert.Equal(t, want, seen.ObservedAgainst(one).Extent, end)
	}
}

func TestAControlShowsWhatAKeyKeeps(t *testing.T) {
	for name, c := range map[string]struct {
		first, second, control string
		want                   evidence.Count
	}{
		"a reference":         {`{"ref": "BK-1"}`, `{"ref": "BK-1"}`, `{"ref": "BK-2"}`, evidence.Once},
		"a wallet's id":       {`{"ref": "W-1"}`, `{"ref": "W-1"}`, `{"ref": "W-1"}`, evidence.Unknown},
		"an echo of the key":  {`{"ref": "r-first-key"}`, `{"ref": "r-first-key"}`, `{"ref": "r-other-key"}`, evidence.Unknown},
		"a count that rises":  {`{"ref": "BK-1", "mails": 1}`, `{"ref": "BK-1", "mails": 2}`, `{"ref": "BK-2", "mails": 3}`, evidence.Unknown},
		"a replayed balance":  {`{"balance": 25}`, `{"balance": 25}`, `{"balance": 50}`, evidence.Once},
		"a hidden second run": {`{"balance": 25}`, `{"balance": 25}`, `{"balance": 75}`, evidence.Unknown},
		"a rising balance":    {`{"balance": 25}`, `{"balance": 50}`, `{"balance": 75}`, evidence.Twice},
	} {
		deposit := call{line: "POST /deposit", key: "first-key", sent: `{"amount": 25}`}
		control := deposit.getting(c.control)
		control.key = "other-key"
		run := evidence.Learn(nil, nil, false).OfCopies(entries(deposit.getting(c.first), deposit.getting(c.second), control))

		assert.Equal(t, c.want, run.WithControl(1, 2, 3).Ran, name)
	}
}
