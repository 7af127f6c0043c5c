package webhook_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/handlers/webhook"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/notifications"
	"github.com/onceplane/onceplane/resources/outbox"
)

// deliver sends one webhook and lets the time pass, on a fake clock. The receiver gives every attempt the same
// status, and the Retry-After that follows from its time. The attempts are in seconds from the first.
func deliver(t *testing.T, passes time.Duration, status int, retryAfter func(now time.Time) string) (attempts []int64, m outbox.Message) {
	var (
		mutex sync.Mutex
		times []int64
	)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		now, err := strconv.ParseInt(r.Header.Get("Webhook-Timestamp"), 10, 64)
		assert.NoError(t, err)
		mutex.Lock()
		defer mutex.Unlock()
		times = append(times, now)
		if retryAfter != nil {
			w.Header().Set("Retry-After", retryAfter(time.Unix(now, 0).UTC()))
		}
		w.WriteHeader(status)
	}))
	defer receiver.Close()
	allowed := notifications.AllowList{receiver.Listener.Addr().String()}

	synctest.Test(t, func(t *testing.T) {
		database, err := db.Open(t.Context(), db.Config{})
		require.NoError(t, err)
		defer database.Close()
		cloud, err := core.New(database, notifications.Definitions()...)
		require.NoError(t, err)
		sandbox := &db.Sandbox{ID: "test"}
		require.NoError(t, database.CreateSandbox(sandbox, 0))
		require.NoError(t, cloud.Write(sandbox, func(tx *core.Tx) error {
			channel, err := notifications.CreateChannel(tx, &api.ChannelCreate{Name: "hook", Type: api.ChannelTypeWebhook, Target: receiver.URL})
			if err == nil {
				_, err = notifications.SendTest(tx, channel.ID, allowed)
			}
			return err
		}))

		ctx, cancel := context.WithTimeout(t.Context(), passes)
		defer cancel()
		webhook.Deliver(ctx, cloud, allowed, slog.New(slog.DiscardHandler))

		require.NoError(t, cloud.Read(sandbox, func(tx *core.Tx) error {
			page, err := outbox.Filter{}.List(tx, core.Query{}, core.OldestFirst)
			if err == nil {
				m = page.Items[0]
			}
			return err
		}))
	})
	mutex.Lock()
	defer mutex.Unlock()
	for _, at := range times {
		attempts = append(attempts, at-times[0])
	}
	return attempts, m
}

func TestAWebhookIsGivenUpAfterItsTenthAttempt(t *testing.T) {
	t.Parallel()
	attempts, m := deliver(t, 18*time.Minute, http.StatusInternalServerError, nil) // an eleventh would come after 17

	assert.InDeltaSlice(t, []int64{0, 1, 3, 7, 15, 31, 63, 127, 255, 511}, attempts, 1)
	assert.Len(t, attempts, 10)
	assert.Equal(t, outbox.Failed, m.Delivery)
	assert.Equal(t, 10, m.Attempts)
	assert.Equal(t, "the receiver answered 500", m.Error)
}

func TestAWebhookIsGivenUpAtA410(t *testing.T) {
	t.Parallel()
	attempts, m := deliver(t, 5*time.Second, http.StatusGone, func(time.Time) string { return "1" })

	assert.Len(t, attempts, 1)
	assert.Equal(t, outbox.Failed, m.Delivery)
	assert.Equal(t, "the receiver answered 410", m.Error)
}

func TestAWebhookWaitsForRetryAfter(t *testing.T) {
	t.Parallel()
	always := func(value string) func(time.Time) string { return func(time.Time) string { return value } }
	for name, c := range map[string]struct {
		status     int
		retryAfter func(time.Time) string
		want       []int64
	}{
		"seconds":                  {http.StatusTooManyRequests, always("7"), []int64{0, 7}},
		"a date":                   {http.StatusServiceUnavailable, func(now time.Time) string { return now.Add(8 * time.Second).Format(http.TimeFormat) }, []int64{0, 8}},
		"shorter than the backoff": {http.StatusServiceUnavailable, always("2"), []int64{0, 2, 4, 8}},
		"malformed":                {http.StatusServiceUnavailable, always("soon"), []int64{0, 1, 3, 7}},
		"negative":                 {http.StatusServiceUnavailable, always("-5"), []int64{0, 1, 3, 7}},
		"past any integer":         {http.StatusServiceUnavailable, always("99999999999999999999999"), []int64{0}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			attempts, m := deliver(t, 10*time.Second, c.status, c.retryAfter)

			assert.Equal(t, c.want, attempts)
			assert.Equal(t, outbox.Pending, m.Delivery)
		})
	}
}
