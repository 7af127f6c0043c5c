// Package webhook delivers the outbox's pending webhooks. It is the only part of the server that makes
// requests. It may import resources/notifications and below.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/notifications"
	"github.com/onceplane/onceplane/resources/outbox"
)

const (
	pollInterval = 100 * time.Millisecond
	// parallel bounds the attempts under way, so that one slow receiver does not hold up the others.
	parallel = 16
	timeout  = 5 * time.Second
	// lease is how long the death of a server delays a message that it was delivering.
	lease = 2 * timeout
	// The wait after a failed attempt doubles from firstWait, so the last comes after 8.5 minutes.
	firstWait   = time.Second
	maxAttempts = 10
	// maxWait bounds a receiver's Retry-After.
	maxWait = 24 * time.Hour
)

type courier struct {
	cloud   *core.Cloud
	allowed notifications.AllowList
	// transport has no proxy, and unlike a client follows no redirect.
	transport *http.Transport
}

// Deliver runs until ctx ends, or returns at once if nothing is allowed. The queue is in the database, so any
// number of servers may run it, and each message is delivered at least once, in no certain order.
func Deliver(ctx context.Context, cloud *core.Cloud, allowed notifications.AllowList, logger *slog.Logger) {
	if len(allowed) == 0 {
		return
	}
	c := &courier{
		cloud: cloud, allowed: allowed,
		transport: &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
	}
	warn := func(err error) {
		if err != nil && !refusal.IsGoneOrReset(err) {
			logger.Warn("delivering webhooks failed", "error", err)
		}
	}
	var attempts sync.WaitGroup
	defer attempts.Wait()
	slots := make(chan struct{}, parallel)
	for ticks := time.Tick(pollInterval); ; {
		due, err := outbox.Due(cloud.DB, 10*parallel)
		warn(err)
		for _, parcel := range due {
			select {
			case <-ctx.Done():
				return
			case slots <- struct{}{}:
			}
			attempts.Go(func() {
				defer func() { <-slots }()
				warn(c.attempt(ctx, parcel))
			})
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// attempt makes its request between two transactions, never within one.
func (c *courier) attempt(ctx context.Context, parcel outbox.Parcel) error {
	sandbox, err := c.cloud.DB.Sandbox(parcel.Sandbox)
	if err != nil {
		return err
	}
	var m *outbox.Message
	err = c.cloud.Write(sandbox, func(tx *core.Tx) (err error) {
		m, err = parcel.Take(tx, lease)
		return err
	})
	if err != nil || m == nil {
		return err
	}
	var wait time.Duration
	failure := c.post(ctx, sandbox, m)
	if failure == nil {
		m.Delivery = outbox.Delivered
		m.Error = ""
	} else if ctx.Err() == nil { // one that a shutdown cut short is due again at once
		m.Error = strings.ToValidUTF8(failure.Error(), "\uFFFD")
		wait = firstWait << (m.Attempts - 1)
		if m.Attempts >= maxAttempts {
			m.Delivery = outbox.Failed
		}
		if refused, ok := errors.AsType[*statusError](failure); ok {
			wait = max(wait, refused.retryAfter)
			if refused.status == http.StatusGone {
				m.Delivery = outbox.Failed
			}
		}
	}
	return c.cloud.Write(sandbox, func(tx *core.Tx) error { return parcel.Report(tx, m, wait) })
}

func (c *courier) post(ctx context.Context, sandbox *db.Sandbox, m *outbox.Message) error {
	// The server that queued it may have had another list.
	if !c.allowed.Allows(m.To[0]) {
		return errors.New("--webhook-allow does not list the target")
	}
	if err := notifications.Sign(sandbox, m); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, m.To[0], strings.NewReader(m.Text))
	if err != nil {
		return err
	}
	r.Header.Set("User-Agent", "Onceplane")
	for name, value := range m.Headers {
		r.Header.Set(name, value)
	}
	response, err := c.transport.RoundTrip(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return &statusError{status: response.StatusCode, retryAfter: retryAfter(response.Header.Get("Retry-After"))}
	}
	return nil
}

// A statusError is a receiver's response other than a 2xx. Standard Webhooks asks a sender to stop at a 410, and
// to heed Retry-After.
type statusError struct {
	status     int
	retryAfter time.Duration
}

func (r *statusError) Error() string { return fmt.Sprintf("the receiver answered %d", r.status) }

// retryAfter reads a date or a number of seconds (RFC 9110 §10.2.3).
func retryAfter(value string) time.Duration {
	if date, err := http.ParseTime(value); err == nil {
		return min(time.Until(date), maxWait)
	}
	seconds, _ := strconv.ParseUint(value, 10, 32) // 0 if it is malformed, and the largest if it is too large
	return min(time.Duration(seconds)*time.Second, maxWait)
}
