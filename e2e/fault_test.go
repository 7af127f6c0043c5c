package e2e_test

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/resources/api"
)

// createInBackground returns the answer to come, which is nil if the connection fails.
func createInBackground(s *rig.Sandbox, options ...rig.Option) <-chan *rig.Answer {
	answered := make(chan *rig.Answer, 1)
	go func() {
		answer, _ := s.Cloud.Try(http.MethodPost, volumes, aVolume, options...)
		answered <- answer
	}()
	return answered
}

func awaitHit(s *rig.Sandbox, fault string) admin.Fault {
	return rig.Read[admin.Fault](s.Admin, fault+"?wait_for_hits=1")
}

func TestEachFaultDoesWhatItsRowSaysAndARetryEndsWithOneVolume(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, row := range []struct {
		kind, settings string
		status         int // that the client sees
		err            error
		commits        bool
		blocks         time.Duration // the retry, on the sandbox's clock
	}{
		{kind: "reject", status: 503},
		{kind: "reject", settings: `"status": 429, "retry_after": 7`, status: 429, blocks: 7 * time.Second},
		{kind: "drop_before", err: io.EOF},
		{kind: "drop_after", err: io.EOF, commits: true},
		{kind: "truncate", status: 202, err: io.ErrUnexpectedEOF, commits: true},
		{kind: "error_after", status: 500, commits: true},
		{kind: "error_after", settings: `"status": 524`, status: 524, commits: true},
		{kind: "hang", settings: `"delay_ms": 1`, err: io.EOF, commits: true},
		{kind: "interrupt", err: io.EOF, blocks: 2 * time.Minute},
		{kind: "delay", settings: `"delay_ms": 1`, status: 202, commits: true},
		{kind: "hold", settings: `"delay_ms": 1`, status: 202, commits: true},
	} {
		s, key := server.Sandbox(""), rig.NewKey()
		fault := s.Arm("createVolume", row.kind, cmp.Or(row.settings, `"times": 1`))

		answer, err := s.Cloud.Try(http.MethodPost, volumes, aVolume, key)
		require.ErrorIs(t, err, row.err, row.kind)
		if row.status != 0 {
			answer.Is(row.status)
			assert.Equal(t, row.status == 202, answer.Header.Get("Location") != "", "%s: an error has none of the lost answer's headers", row.kind)
		}
		entry := s.Journal()[0]
		assert.Equal(t, row.kind, entry.Fault)
		assert.Equal(t, row.commits, entry.Committed, row.kind)
		assert.Equal(t, row.commits, entry.Status == 202, row.kind)
		assert.Equal(t, row.status, entry.Sent.Status, row.kind)
		switch row.status {
		case 429:
			assert.Equal(t, "7", answer.Header.Get("Retry-After"))
			assert.True(t, answer.Problem(429, "RATE_LIMITED").Retryable)
		case 202:
			assert.Equal(t, err != nil, len(answer.Body) == entry.Response.Size/2, "only a cut body is half as long")
		}

		s.Advance(row.blocks)
		s.Cloud.Post(volumes, aVolume, key).Operation()
		assert.Equal(t, row.commits, s.Journal()[1].Outcome == admin.OutcomeReplayed, row.kind)
		if row.status == 202 && row.err == nil {
			assert.Equal(t, verdict.Pass, s.Verdict().Result, row.kind)
			assert.Equal(t, []string{"key-repeated"}, s.Rules(), "%s: the first attempt had succeeded", row.kind)
		} else {
			clean := verdict.Verdict{Result: verdict.Pass, Findings: []verdict.Finding{}, Reasons: []string{}, Basis: "exact counts"}
			assert.Equal(t, clean, s.Verdict(), row.kind)
		}
		assert.Equal(t, 1, s.Cloud.Count(volumes), row.kind)
		assert.Equal(t, 1, rig.Read[admin.Fault](s.Admin, fault).Hits, row.kind)
	}
}

func TestErrorDuringAnswersAtOnceAndCommitsLater(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(""), rig.NewKey()
	fault := s.Arm("createVolume", "error_during", `"delay_ms": 300000`)
	// With keep-alive, so that a retry would queue behind the work if it could use the same connection.
	c := rig.NewClient(t, s.Env["ONCEPLANE_URL"], s.ProjectID, s.Token)

	c.Post(volumes, aVolume, key).Problem(http.StatusGatewayTimeout, "UNAVAILABLE")
	c.Post(volumes, aVolume, key).Problem(http.StatusConflict, "key_in_flight")
	assert.Zero(t, c.Count(volumes))
	assert.Equal(t, verdict.Inconclusive, s.Verdict().Result)

	s.Release(fault)
	assert.Equal(t, 1, c.Count(volumes))
	c.Post(volumes, aVolume, key).Operation()
	first := s.Journal()[0]
	assert.Equal(t, []int{202, 504}, []int{first.Status, first.Sent.Status})
	assert.Equal(t, verdict.Pass, s.Verdict().Result)
	assert.Equal(t, 1, c.Count(volumes))
}

func TestFailOperationFailsOnlyWhenDue(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(`{"frozen": true, "operation_delay_ms": 5000}`), rig.NewKey()
	s.Arm("*", "fail_operation", `"code": "no_capacity"`)
	s.Cloud.Post(instances, `{"name": "web", "flavor_id": "none", "image_id": "debian-12"}`, rig.NewKey()).Is(http.StatusUnprocessableEntity)

	op := s.Cloud.Post(volumes, aVolume, key).Operation()
	s.Advance(4999 * time.Millisecond)
	assert.Equal(t, api.OperationStatusRunning, rig.Read[api.Operation](s.Cloud, op.URL).Status)
	s.Advance(time.Millisecond)
	assert.Equal(t, "no_capacity", rig.Read[api.Operation](s.Cloud, op.URL).Error.Code)
	assert.Equal(t, op.ID, s.Cloud.Post(volumes, aVolume, key).Operation().ID)
	assert.Equal(t, 1, s.Cloud.Count(volumes))
}

func TestConcurrentEditMakesATagStaleForGood(t *testing.T) {
	t.Parallel()
	s := rig.Shared(t).Sandbox("")
	volume := volumes + "/" + s.Cloud.Create(volumes, aVolume)
	tag := s.Cloud.Get(volume).ETag()
	s.Arm("updateVolume", "concurrent_edit")

	s.Cloud.Do(http.MethodPatch, volume, `{"name": "new"}`, rig.IfMatch(tag)).Is(http.StatusPreconditionFailed)
	fresh := s.Cloud.Get(volume).ETag()
	require.NotEqual(t, tag, fresh)
	s.Cloud.Do(http.MethodPatch, volume, `{"name": "new"}`, rig.IfMatch(fresh)).Is(http.StatusOK)
	assert.Equal(t, verdict.Pass, s.Verdict().Result)
}

func TestAFaultIsNotSpentOnARequestThatNeverReachesTheHandler(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, kind := range []string{"drop_after", "error_during", "hold", "interrupt", "fail_operation"} {
		s, used := server.Sandbox(""), rig.NewKey()
		s.Cloud.Post(volumes, aVolume, used).Operation()
		fault := s.Arm("createVolume", kind)

		s.Cloud.Post(volumes, aVolume).Problem(http.StatusBadRequest, "IDEMPOTENCY_KEY_REQUIRED")
		s.Cloud.Post(volumes, `{}`, rig.NewKey()).Is(http.StatusUnprocessableEntity)
		s.Cloud.Post(volumes, `{"name": "other", "size_gb": 1}`, used).Problem(http.StatusConflict, "key_mismatch")
		assert.Zero(t, rig.Read[admin.Fault](s.Admin, fault).Hits, kind)

		answered := createInBackground(s, rig.NewKey())
		assert.Equal(t, 1, awaitHit(s, fault).Hits, kind)
		s.Admin.Do(http.MethodDelete, fault, "").Is(http.StatusNoContent)
		<-answered
	}
}

func TestAReplayCanBeLostToo(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(""), rig.NewKey()
	s.Arm("createVolume", "drop_after", `"times": 2`)
	assert.Nil(t, <-createInBackground(s, key))
	assert.Nil(t, <-createInBackground(s, key))
	s.Cloud.Post(volumes, aVolume, key).Operation()
	assert.Equal(t, 1, s.Cloud.Count(volumes))
}

func TestAClientThatHangsUpOnAHeldRequestStopsNothing(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(""), rig.NewKey()
	fault := s.Arm("createVolume", "hold")
	ctx, hangUp := context.WithCancel(t.Context())
	answered := createInBackground(s, key, func(r *http.Request) { *r = *r.WithContext(ctx) })
	awaitHit(s, fault)
	hangUp()
	assert.Nil(t, <-answered)
	require.Eventually(t, func() bool { return s.Journal()[0].Sent != nil }, time.Minute, time.Millisecond)

	s.Cloud.Post(volumes, aVolume, rig.NewKey()).Operation()
	s.Release(fault)
	assert.Equal(t, admin.SentDeliveryHungUp, s.Journal()[0].Sent.Delivery)
	assert.Contains(t, s.Verdict().Findings[0].Message, "2 volumes where one was meant")
}

func TestAHeldRequestBlocksNoWriterAndEndsAtResetOrShutdown(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	s, key := server.Sandbox(""), rig.NewKey()
	fault := s.Arm("createVolume", "hold")
	answered := createInBackground(s, key)
	awaitHit(s, fault)
	s.Cloud.Create(instances, anInstance)

	s.Admin.Post("/reset", "").Is(http.StatusOK)
	assert.Contains(t, (<-answered).Problem(http.StatusServiceUnavailable, "UNAVAILABLE").Detail, "reset")
	assert.Empty(t, s.Journal())
	assert.Zero(t, s.Cloud.Count(volumes))

	fault = s.Arm("createVolume", "hold")
	answered = createInBackground(s, key)
	awaitHit(s, fault)
	assert.Zero(t, server.Stop(os.Interrupt))
	(<-answered).Is(http.StatusServiceUnavailable)
	assert.NotContains(t, server.Log(), "did not finish")
}
