package fault

import (
	"net/http"
	"time"

	"github.com/onceplane/onceplane/internal/lab/journal"
)

// Kind names a way to go wrong.
type Kind string

// The kinds. Each has a row in Kinds.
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
)

// Stage is the point on a request's path at which a fault acts. A request that
// never gets there does not spend the fault.
type Stage int

// The stages, in the order in which a request meets them.
const (
	OnArrival Stage = iota // before the rate limit and the key layer
	OnClaim                // the key is claimed and the handler is about to run
	InHandler              // inside the handler's transaction
	OnAnswer               // the handler has answered, now or for the stored first attempt
)

// Row describes a kind.
type Row struct {
	Kind    Kind
	Summary string
	Stage   Stage
	// Delivery is what the fault does to the answer, if it does not let it through.
	Delivery journal.Delivery

	// Status is the default for the status that the fault answers with; 0 if it
	// takes none. A kind that takes a status also takes retry_after.
	Status int
	// Waits says that the kind takes delay_ms, and Delay is the default.
	Waits bool
	Delay time.Duration
	// Code is the default for the error code; empty if the kind takes none.
	Code string

	need need
}

// need limits a kind to the operations on which it means something.
type need struct {
	met  func(*journal.Operation) bool
	what string
}

// AppliesTo reports whether the kind can hit the operation.
func (r *Row) AppliesTo(op *journal.Operation) bool { return r.need.met == nil || r.need.met(op) }

// Kinds returns every kind.
func Kinds() []Row {
	var (
		write    = need{(*journal.Operation).Writes, "a write"}
		metered  = need{func(op *journal.Operation) bool { return op.CanTimeOut() }, "a charged call of the GREM API"}
		async    = need{func(op *journal.Operation) bool { return op.Async }, "a call that starts an operation or a job"}
		editable = need{func(op *journal.Operation) bool { return op.Editable }, "a write to an existing resource that has an ETag"}
	)
	return []Row{
		{Kind: Reject, Stage: OnArrival, Status: http.StatusServiceUnavailable,
			Summary: "Answers with an error; the work never starts."},
		{Kind: DropBefore, Stage: OnArrival, Delivery: journal.Dropped,
			Summary: "Closes the connection; the work never starts."},
		{Kind: DropAfter, Stage: OnAnswer, Delivery: journal.Dropped,
			Summary: "Commits the work, then closes the connection."},
		{Kind: Truncate, Stage: OnAnswer, Delivery: journal.Truncated,
			Summary: "Commits the work, then sends the headers and half of the body."},
		{Kind: ErrorAfter, Stage: OnAnswer, Status: http.StatusInternalServerError,
			Summary: "Commits the work, then answers with an error."},
		{Kind: ErrorDuring, Stage: OnClaim, Status: http.StatusGatewayTimeout, Waits: true, Delay: time.Second, need: write,
			Summary: "Answers with an error at once, keeps the key in flight, and commits after the delay."},
		{Kind: Hold, Stage: OnClaim, Waits: true, Delay: maxDelay, need: write,
			Summary: "Keeps the key in flight until released or until the delay is over, then does the work."},
		{Kind: Interrupt, Stage: OnClaim, Delivery: journal.Dropped, need: write,
			Summary: "Claims the key and dies: no effect, and the key stays blocked for a time."},
		{Kind: ProviderTimeout, Stage: InHandler, need: metered,
			Summary: "Does and charges the work, but answers 502 provider_error."},
		{Kind: FailOperation, Stage: InHandler, Code: "injected_failure", need: async,
			Summary: "Accepts the request; its operation or job fails when it is due."},
		{Kind: ConcurrentEdit, Stage: OnClaim, need: editable,
			Summary: "Someone else changes the resource just before the request."},
		{Kind: Delay, Stage: OnArrival, Waits: true, Delay: time.Second,
			Summary: "Starts the request late."},
	}
}
