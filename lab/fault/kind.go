package fault

import (
	"time"

	"github.com/onceplane/onceplane/lab/journal"
)

// Kind names a way to go wrong.
type Kind string

// The kinds. Each has a row: in package wire, or in the server that offers it.
const (
	Reject          Kind = "reject"
	DropBefore      Kind = "drop_before"
	DropAfter       Kind = "drop_after"
	Truncate        Kind = "truncate"
	ErrorAfter      Kind = "error_after"
	ErrorDuring     Kind = "error_during"
	Hold            Kind = "hold"
	Interrupt       Kind = "interrupt"
	ProviderTimeout Kind = "provider_timeout"
	FailOperation   Kind = "fail_operation"
	ConcurrentEdit  Kind = "concurrent_edit"
	Delay           Kind = "delay"
	BadGateway      Kind = "bad_gateway"
	Unavailable     Kind = "unavailable"
	Hang            Kind = "hang"
	Crash           Kind = "crash"
	ThrottleDate    Kind = "throttle_date"
	StaleRead       Kind = "stale_read"
	SlowOperations  Kind = "slow_operations"
	ShortPages      Kind = "short_pages"
	NewFields       Kind = "new_fields"
	Outage          Kind = "outage"
	DropThenOutage  Kind = "drop_then_outage"
)

// A Row says what a kind is called, which settings it takes and which operations it can hit.
type Row struct {
	Kind    Kind
	Summary string
	Need    Need
	// Everywhere makes [EveryWrite] stand for the reads too.
	Everywhere bool

	// Status is the default for the status that the fault answers with; 0 if it takes none.
	Status int
	// MayThrottle lets that status be 429, which promises that nothing ran.
	MayThrottle bool
	// RetryAfter is the default for retry_after. A kind takes that setting if it has this or a Status.
	RetryAfter int
	// Waits says that the kind takes delay_ms, and Delay is the default.
	Waits bool
	Delay time.Duration
	// Lasts says that the fault also hits the retries of its request, until its delay is over.
	Lasts bool
	// Code is the default for the error code; empty if the kind takes none.
	Code string
}

// A Need limits a kind to the operations on which it means something. The zero value allows all.
type Need struct {
	Met  func(*journal.Operation) bool
	What string // such an operation, for a message: "a write"
}

// AppliesTo reports whether the kind can hit the operation.
func (r *Row) AppliesTo(op *journal.Operation) bool { return r.Need.Met == nil || r.Need.Met(op) }

// Settings names the settings that the kind takes, as the admin API does.
func (r *Row) Settings() (names []string) {
	if r.Status != 0 {
		names = append(names, "status")
	}
	if r.Status != 0 || r.RetryAfter != 0 {
		names = append(names, "retry_after")
	}
	if r.Waits {
		names = append(names, "delay_ms")
	}
	if r.Code != "" {
		names = append(names, "code")
	}
	return names
}
