package fault

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/journal"
)

// Limits of one table.
const (
	MaxFaults = 100
	MaxHeld   = 100
	MaxDelay  = 5 * time.Minute
	// MaxOutageAttempts is how many attempts at one request a fault that lasts hits.
	MaxOutageAttempts = 50
)

// EveryWrite stands in Spec.Operation for every write that the kind applies to.
const EveryWrite = "*"

// Spec asks for a fault. A zero field takes its kind's default.
type Spec struct {
	Operation string
	Kind      Kind
	Times     int // how many requests to hit
	Skip      int // how many matching requests to let by first

	Status     int
	RetryAfter *int // seconds; a 429 has 1 unless told otherwise
	Delay      *time.Duration
	Code       string

	// Alias, if set, is another name that the operation may turn out to have.
	Alias string
	// UntilRetried ends an ErrorDuring before its Delay is over: once a retry has found the key in flight, or
	// another write has committed.
	UntilRetried bool
	// Pick, if set, says which requests count as matching. It is called for one request at a time.
	Pick func(*journal.Entry) bool
}

// InvalidError says what is wrong with one field of a Spec, by its name in the admin API.
type InvalidError struct{ Field, Message string }

func (e *InvalidError) Error() string { return e.Field + ": " + e.Message }

func invalid(field, format string, args ...any) error {
	return &InvalidError{field, fmt.Sprintf(format, args...)}
}

// resolve checks the spec against its kind and the known operations, and fills in defaults.
func (s *Spec) resolve(rows []Row, operations []*journal.Operation) (Row, error) {
	row, err := rowOf(s.Kind, rows)
	if err != nil {
		return row, err
	}
	if err := cmp.Or(s.checkOperation(&row, operations), s.checkSettings(&row)); err != nil {
		return row, err
	}
	s.Times = cmp.Or(s.Times, 1)
	s.Status = cmp.Or(s.Status, row.Status)
	s.Code = cmp.Or(s.Code, row.Code)
	if s.Status == http.StatusTooManyRequests {
		row.RetryAfter = 1
	}
	if row.RetryAfter != 0 && s.RetryAfter == nil {
		s.RetryAfter = new(row.RetryAfter)
	}
	if row.Waits && s.Delay == nil {
		s.Delay = new(row.Delay)
	}
	return row, nil
}

func rowOf(kind Kind, rows []Row) (Row, error) {
	var names []string
	for _, row := range rows {
		if row.Kind == kind {
			return row, nil
		}
		names = append(names, string(row.Kind))
	}
	return Row{}, invalid("kind", "%s", suggest.Unknown("kind of fault", string(kind), names))
}

func (s *Spec) checkOperation(row *Row, operations []*journal.Operation) error {
	if s.Operation == EveryWrite || operations == nil && s.Operation != "" {
		return nil
	}
	var names []string
	isKnown := false
	for _, op := range operations {
		if op.IsNamed(s.Operation) && row.AppliesTo(op) {
			return nil
		}
		isKnown = isKnown || op.IsNamed(s.Operation)
		names = append(names, op.ID)
	}
	if !isKnown {
		return invalid("operation", "%s", suggest.Unknown("operation", s.Operation, names))
	}
	return invalid("kind", "%s needs %s, which %s is not", s.Kind, row.Need.What, s.Operation)
}

func (s *Spec) checkSettings(row *Row) error {
	for _, setting := range []struct {
		field string
		given bool
	}{{"status", s.Status != 0}, {"retry_after", s.RetryAfter != nil}, {"delay_ms", s.Delay != nil}, {"code", s.Code != ""}} {
		if setting.given && !slices.Contains(row.Settings(), setting.field) {
			return invalid(setting.field, "%s takes no %s; leave it out", s.Kind, setting.field)
		}
	}
	serverError := s.Status >= 500 && s.Status <= 599
	switch {
	case s.Times < 0:
		return invalid("times", "must be at least 1")
	case s.Skip < 0:
		return invalid("skip", "must not be negative")
	case s.Status != 0 && !serverError && !row.MayThrottle:
		return invalid("status", "must be from 500 to 599")
	case s.Status != 0 && !serverError && s.Status != http.StatusTooManyRequests:
		return invalid("status", "must be 429, or from 500 to 599")
	case s.RetryAfter != nil && *s.RetryAfter < 0:
		return invalid("retry_after", "must not be negative")
	case s.Delay != nil && (*s.Delay < 0 || *s.Delay > MaxDelay):
		return invalid("delay_ms", "must be from 0 to %d", MaxDelay.Milliseconds())
	}
	return nil
}
