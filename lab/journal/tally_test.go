package journal_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/journal"
)

func complete(j *journal.Journal, e *journal.Entry, rule journal.Rule, message string) {
	j.Record(e)
	e.Violate(rule, message)
	j.Count(e)
	j.Record(e)
}

func TestTheTallySurvivesAnOverflow(t *testing.T) {
	j := journal.NewBudgetOf(16*kib, 16*kib).Open()
	for i := range 500 {
		complete(j, &journal.Entry{Operation: write, SentStatus: 422 - 220*(i%2)}, journal.Deprecated, "Old.")
	}
	require.True(t, j.Overflowed())

	tally := j.Tally()
	assert.Equal(t, []journal.Calls{{Operation: write, Count: 500, Statuses: []int{202, 422}}}, tally.Calls)
	require.Len(t, tally.Violations, 1)
	assert.Equal(t, 500, tally.Violations[0].Count)
	assert.Len(t, tally.Violations[0].Requests, 20)
}

func TestTheTallyIsBoundedAndOneRuleHidesNoOther(t *testing.T) {
	j := roomy()
	for i := range 1500 {
		op := &journal.Operation{ID: strconv.Itoa(i), UserAPI: true, Proxied: true}
		complete(j, &journal.Entry{Operation: op}, journal.InvalidRequest, strings.Repeat("x", 4*kib))
	}
	complete(j, &journal.Entry{Operation: read}, journal.Deprecated, "Old.")

	tally := j.Tally()
	assert.Len(t, tally.Calls, 1001)
	require.Len(t, tally.Violations, 101)
	assert.Less(t, len(tally.Violations[0].Message), 510)
	assert.Equal(t, journal.Deprecated, tally.Violations[100].Rule)
	assert.Equal(t, 1400, tally.Omitted)
}

func TestARequestFromBeforeAClearIsNotCounted(t *testing.T) {
	j, held := roomy(), &journal.Entry{Operation: write}
	j.Record(held)
	j.Clear()
	j.Count(held)
	assert.Empty(t, j.Tally().Calls)
}

func BenchmarkCount(b *testing.B) {
	j, e := roomy(), &journal.Entry{Operation: write, SentStatus: 202}
	j.Record(e)
	for b.Loop() {
		j.Count(e)
	}
}
