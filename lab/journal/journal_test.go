package journal_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
)

var (
	write = &journal.Operation{ID: "createVolume", Class: journal.ClassRequired}
	read  = &journal.Operation{ID: "getVolume", Class: journal.ClassRead}
)

const kib = 1 << 10

func roomy() *journal.Journal { return journal.NewBudgetOf(8<<20, 256<<20).Open() }

func fill(j *journal.Journal, op *journal.Operation, n int) {
	for range n {
		j.Record(&journal.Entry{Operation: op, Request: journal.NewCapture(nil, make([]byte, 4*kib))})
	}
}

func seqs(entries []journal.Entry) (all []int64) {
	for _, e := range entries {
		all = append(all, e.Seq)
	}
	return all
}

func TestRecordingAgainReplacesTheEntryAndWakesAWatcher(t *testing.T) {
	j := roomy()
	held := journal.Entry{Operation: write, Working: true}
	j.Record(&held)
	fill(j, read, 1)
	seen := j.Revision()
	changed := j.Changed(seen)
	select {
	case <-changed:
		t.Fatal("nothing has changed yet")
	default:
	}

	held.Working = false
	assert.True(t, j.Snapshot().Entries[0].Working, "the journal keeps a copy")
	j.Record(&held)

	<-changed
	<-j.Changed(seen)
	assert.Equal(t, []int64{1, 2}, seqs(j.List(journal.Filter{})))
	assert.False(t, j.Snapshot().Entries[0].Working)
}

func TestListFiltersAndPages(t *testing.T) {
	j := roomy()
	for i := range 6 {
		j.Record(&journal.Entry{Operation: []*journal.Operation{write, read}[i%2], Key: fmt.Sprint(i % 3)})
	}
	j.Record(&journal.Entry{Operation: write, Outcome: journal.Replayed, Fault: "truncate"})

	first := j.List(journal.Filter{Operation: write.ID, Limit: 2})
	last := j.List(journal.Filter{Operation: write.ID, Limit: 2, After: 3})
	assert.Equal(t, [][]int64{{1, 3}, {5, 7}}, [][]int64{seqs(first), seqs(last)})
	assert.Equal(t, []int64{2, 5}, seqs(j.List(journal.Filter{Key: "1"})))
	assert.Equal(t, []int64{7}, seqs(j.List(journal.Filter{Outcome: journal.Replayed})))
	assert.Equal(t, []int64{7}, seqs(j.List(journal.Filter{Fault: "truncate"})))
	assert.Empty(t, j.List(journal.Filter{After: 99}))
}

func TestClearKeepsCountingAndDoesNotTakeAnOldEntryBack(t *testing.T) {
	j := roomy()
	old := journal.Entry{Operation: write}
	j.Record(&old)
	j.Clear()
	fill(j, read, 1)
	j.Record(&old)
	assert.Equal(t, []int64{2}, seqs(j.List(journal.Filter{})))
	assert.Equal(t, read, j.Snapshot().Entries[0].Operation)
}

func TestOverflowIsMissedOnlyOnceAWriteIsLost(t *testing.T) {
	j := journal.NewBudgetOf(50*kib, 1<<20).Open()
	fill(j, read, 30)
	fill(j, write, 1)
	assert.Empty(t, j.Snapshot().Missed)
	assert.Less(t, len(j.Snapshot().Entries), 13)

	fill(j, read, 13)
	assert.Contains(t, j.Snapshot().Missed, "overflowed")
	j.Clear()
	assert.Empty(t, j.Snapshot().Missed)
}

func TestTheSharedBudgetIsPaidByTheLargestJournal(t *testing.T) {
	budget := journal.NewBudgetOf(100*kib, 100*kib)
	large, small := budget.Open(), budget.Open()
	fill(large, write, 18)
	fill(small, write, 6)
	assert.Len(t, small.Snapshot().Entries, 6)
	assert.Contains(t, large.Snapshot().Missed, "overflowed")

	large.Close()
	fill(large, write, 18)
	fill(small, write, 12)
	assert.Empty(t, small.Snapshot().Missed, "a closed journal takes no room")
}

func TestConcurrentRecordsKeepTheirOrder(t *testing.T) {
	budget := journal.NewBudgetOf(200*kib, 300*kib)
	journals := []*journal.Journal{budget.Open(), budget.Open()}
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() { fill(journals[i%2], write, 200); journals[i%2].List(journal.Filter{Limit: 1}) })
	}
	wg.Wait()
	for _, j := range journals {
		entries := j.Snapshot().Entries
		for i, e := range entries {
			require.EqualValues(t, 800-len(entries)+1+i, e.Seq)
		}
	}
}

func TestACredentialIsHiddenWhereItComesBack(t *testing.T) {
	secrets := secret.NewMasker()
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.SetBasicAuth("ann", "HUSH-basic")
	r.Header.Set("Cookie", "a=b; sid=HUSH-cookie")
	r.Header.Set("Ocp-Apim-Subscription-Key", "HUSH-header")
	sent := journal.MaskedCapture(secrets, r.Header, []byte("password=HUSH%2Dform"), 20)

	assert.Equal(t, "Basic ***", sent.Get("Authorization"))
	assert.Equal(t, "*** *** *** ***", secrets.Hide("HUSH-basic HUSH-cookie HUSH-header HUSH-form"))
}

func TestAListedEntryIsCappedAndHasNoCredential(t *testing.T) {
	j := roomy()
	header := http.Header{"Authorization": {"Bearer hunter2", "hunter2"}, "Cookie": {"hunter2"}, "If-Match": {`"1"`}}
	body := []byte(`{"secret":"hunter2","pad":"` + strings.Repeat("x", 1<<20) + `"}`)
	j.Record(&journal.Entry{
		Operation: write, Query: "token=hunter2", Request: journal.NewCapture(header, body), Response: journal.NewCapture(nil, body),
	})

	e := j.List(journal.Filter{})[0]
	assert.Equal(t, []journal.Header{{Name: "Authorization", Value: "Bearer ***"}, {Name: "Authorization", Value: "***"}, {Name: "If-Match", Value: `"1"`}}, e.Request.Headers)
	assert.NotContains(t, e.Query+string(e.Request.Body)+string(e.Response.Body), "hunter2")
	assert.LessOrEqual(t, len(e.Request.Body), journal.MaxBody)
	assert.Len(t, body, e.Request.Size)
}

func BenchmarkRecord(b *testing.B) {
	j := roomy()
	header := http.Header{"Authorization": {"Bearer x"}, "Content-Type": {"application/json"}, "Idempotency-Key": {"k"}, "Accept": {"*/*"}}
	body := bytes.Repeat([]byte("x"), 300)
	for b.Loop() {
		e := journal.Entry{Operation: write, Request: journal.NewCapture(header, body)}
		j.Record(&e)
		e.Response = journal.NewCapture(header, body)
		j.Record(&e)
	}
}
