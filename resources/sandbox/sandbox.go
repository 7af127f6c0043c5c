package sandbox

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

const (
	tenYears = 3653 * 24 * time.Hour
	// maxAdvanced keeps the sum of all advances well inside a time.Duration.
	maxAdvanced = 10 * tenYears
)

// A Sandbox is a private cloud: a reading of its row, and its Journal and Faults in this process.
// Methods that move the clock or reset it update the reading, so one value is for one goroutine.
type Sandbox struct {
	*db.Sandbox
	*local
	Manager *Manager
}

// Label is what people call the sandbox: its name, or else the start of its id.
func (s *Sandbox) Label() string { return cmp.Or(s.Name, s.ID[:min(8, len(s.ID))]) }

// Env is what a client needs to reach the sandbox on the server at baseURL.
func (s *Sandbox) Env(baseURL string) map[string]string {
	env := s.OwnEnv(baseURL)
	if ports, err := s.Ports(); err == nil { // the server has logged why a port did not open
		maps.Copy(env, ports.Env(baseURL, forward.Inherited{}))
	}
	return env
}

// OwnEnv is the part of Env that is for the emulator's own APIs, under the names that each vendor's tools read.
func (s *Sandbox) OwnEnv(baseURL string) map[string]string {
	credentials := core.CredentialsOf(s.Sandbox)
	return map[string]string{
		"ONCEPLANE_URL":                   baseURL,
		"ONCEPLANE_SANDBOX":               s.ID,
		"ONCEPLANE_PROJECT":               s.Project,
		"ONCEPLANE_TOKEN":                 credentials.Token,
		"COMMUNICATION_CONNECTION_STRING": "endpoint=" + baseURL + "/;accesskey=" + credentials.AzureAccessKey,
		"ALIBABA_CLOUD_ACCESS_KEY_ID":     credentials.ROSAccessKeyID,
		"ALIBABA_CLOUD_ACCESS_KEY_SECRET": credentials.ROSAccessKeySecret,
		"GREM_API_KEY":                    credentials.GREMKey,
	}
}

// write runs fn on the sandbox as it is now, even if it has been reset since it was read, and keeps the
// reading that fn leaves.
func (s *Sandbox) write(fn func(*db.Tx) error) error {
	for {
		err := s.Manager.cloud.DB.Write(s.Sandbox, func(tx *db.Tx) error {
			s.Sandbox = tx.Sandbox
			return fn(tx)
		})
		if !errors.Is(err, refusal.ErrReset) {
			return orGone(err, s.ID)
		}
		row, err := s.Manager.cloud.DB.Sandbox(s.ID)
		if err != nil {
			return orGone(err, s.ID)
		}
		s.Sandbox = row
	}
}

// Advance moves the clock forward, and returns once all that falls due is settled.
func (s *Sandbox) Advance(by time.Duration) error {
	if by < 0 || by > tenYears {
		return refusal.Invalidf("seconds", "the clock moves only forward, and at most ten years at a time")
	}
	err := s.write(func(tx *db.Tx) error {
		if tx.Sandbox.Advanced+by > maxAdvanced {
			return refusal.Invalidf("seconds", "a clock can be at most 100 years ahead; make a new sandbox")
		}
		return tx.Advance(by)
	})
	if err != nil {
		return err
	}
	s.limiter.advance(by)
	return s.read(func(*core.Tx) error { return nil })
}

func (s *Sandbox) read(fn func(*core.Tx) error) error {
	return orGone(s.Manager.cloud.Read(s.Sandbox, fn), s.ID)
}

// Throttle counts a request against the rate limit. It returns 0 if the request may go on, and otherwise
// the whole seconds until one may.
func (s *Sandbox) Throttle() time.Duration {
	if s.Limits.PerSecond == 0 {
		return 0
	}
	return s.limiter.take(s.Limits)
}

// Reset empties the sandbox, and keeps its credentials, clock and settings. It returns once the requests
// that faults were holding have ended.
func (s *Sandbox) Reset(ctx context.Context) error {
	if err := s.write((*db.Tx).Reset); err != nil {
		return err
	}
	return s.forget(ctx)
}

// forget empties the part of the sandbox that is in this process.
func (s *Sandbox) forget(ctx context.Context) error {
	defer s.Journal.Clear()
	defer s.slot.reset()
	s.limiter.refill()
	return s.Faults.Reset(ctx)
}

// Delete removes the sandbox and all that it holds.
func (s *Sandbox) Delete(ctx context.Context) error {
	if s.ID == store.DefaultSandbox {
		return refusal.InvalidState.Errorf("The default sandbox cannot be deleted. Reset it instead.")
	}
	if err := s.write((*db.Tx).DeleteSandbox); err != nil {
		return err
	}
	return s.Manager.dropLocal(ctx, s.ID, s.local)
}

// Read returns the result of a query on the sandbox as it is now.
func Read[T any](s *Sandbox, query func(*core.Tx) (T, error)) (found T, err error) {
	err = s.read(func(tx *core.Tx) error {
		found, err = query(tx)
		return err
	})
	return found, err
}
