package verdict_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

func TestAFindingSaysWhatTheMistakeCost(t *testing.T) {
	for want, steps := range map[string][]step{
		"Cost: 3 volumes where one was meant (#1, #2 and #3 each took effect).": {create(a, lost), create(b, lost), create(c)},
		"Cost: 2 rotations where one was meant (#1 and #2 each took effect).":   {rotate(lost), rotate()},
		"#1 had succeeded and the client never got that result":                 {stop(a, lost), stop(b, refused(409))},
		"only by luck": {create(a, neverRan), create(b)},
	} {
		assert.Contains(t, judge(steps...).Findings[0].Message, want)
	}
}

func TestAKeyIsQuotedAsTextAndCutShort(t *testing.T) {
	message := judge(create(key("\x1b[2J\n"), lost), create(key(fmt.Sprintf("%0200d", 1)))).Findings[0].Message
	assert.Contains(t, message, `"\x1b[2J\n"`)
	assert.NotContains(t, message, "01")
}

func TestWhatTheJournalCannotShowIsInconclusive(t *testing.T) {
	unfired := []fault.Fault{{Spec: fault.Spec{Operation: "createVolume", Kind: fault.DropAfter}}}
	overflowed := play(create(a))
	overflowed.Missed = "it overflowed"
	for want, v := range map[string]verdict.Verdict{
		"the journal is empty":                             judge(),
		"request #1 (createVolume) is still in flight":     judge(create(a, working)),
		"the drop_after fault on createVolume never fired": verdict.Judge(play(create(a)), unfired, nil),
		"it overflowed":                                    verdict.Judge(overflowed, nil, nil),
	} {
		assert.Equal(t, verdict.Inconclusive, v.Result, want)
		require.Len(t, v.Reasons, 1, want)
		assert.Contains(t, v.Reasons[0], want)
	}
	assert.Equal(t, verdict.Fail, verdict.Judge(play(rotate(lost), rotate()), unfired, nil).Result, "an error still fails")
}

func TestIgnoreExcusesARuleEverywhereOrOnOneOperation(t *testing.T) {
	record, operations := play(create(a, lost), create(b)), []string{"createVolume", "stop"}
	for value, want := range map[string]verdict.Result{
		"key-changed-on-retry":                       verdict.Pass,
		"gave-up, key-changed-on-retry:createVolume": verdict.Pass,
		"key-changed-on-retry:stop":                  verdict.Fail,
		"key-reused":                                 verdict.Fail,
		"":                                           verdict.Fail,
	} {
		ignores, err := verdict.ParseIgnores([]string{value}, operations)
		require.NoError(t, err)
		v := verdict.Judge(record, nil, ignores)
		assert.Equal(t, want, v.Result, value)
		assert.Equal(t, want == verdict.Pass, v.Findings[0].Ignored, value)
	}
	for value, want := range map[string]string{
		"key-resued": "did you mean key-reused", "gave-up:createvolume": "did you mean createVolume", "gave-up:": `no operation ""`,
	} {
		_, err := verdict.ParseIgnores([]string{value}, operations)
		assert.ErrorContains(t, err, want)
	}
}

func TestGroupGathersTheAttemptsAtOneRequest(t *testing.T) {
	record := play(
		create(a, lost), get(), create(b, body("2")), create(a, replayed), create(a, body("3"), mismatch),
		rotate(lost), rotate(lost), get(), rotate(),
	)
	var seqs [][]int64
	for _, group := range verdict.Group(record.Entries) {
		seqs = append(seqs, nil)
		for _, e := range group {
			seqs[len(seqs)-1] = append(seqs[len(seqs)-1], e.Seq)
		}
	}
	assert.Equal(t, [][]int64{{1, 4, 5}, {2}, {3}, {6, 7}, {8}, {9}}, seqs)
}

// BenchmarkFullJournal judges about as many entries as a journal holds.
func BenchmarkFullJournal(bench *testing.B) {
	for name, request := range map[string]func(k detail) step{
		"correct":      func(k detail) step { return create(k) },
		"key changing": func(k detail) step { return create(k, lost) },
		"one key":      func(detail) step { return create(a, inFlight) },
		"stale tag":    func(detail) step { return patch(ifMatch(`"1"`), refused(412)) },
	} {
		steps := make([]step, 8000)
		for i := range steps {
			steps[i] = request(key(fmt.Sprint(i)))
		}
		record := journal.Snapshot{Entries: play(steps...).Entries}
		bench.Run(name, func(bench *testing.B) {
			for bench.Loop() {
				verdict.Judge(record, nil, nil)
			}
		})
	}
}
