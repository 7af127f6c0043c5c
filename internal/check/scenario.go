package check

import (
	"net/http"
	"time"

	"github.com/onceplane/onceplane/internal/lab/fault"
	"github.com/onceplane/onceplane/internal/lab/journal"
)

// A Scenario is one way for a write to go wrong. It strikes the first request of its operation.
type Scenario struct {
	Name  string
	Story string // what happens, as a clause

	// faults are armed in order. Only the first has to fire: the others wait for a retry.
	faults  []fault.Spec
	fits    func(*journal.Operation) bool
	byName  bool          // runs only when --fault names it
	minWait time.Duration // what it asks a client to wait
}

// Scenarios returns every scenario, in the order in which they run.
func Scenarios() []Scenario {
	var (
		always      = func(*journal.Operation) bool { return true }
		keyed       = (*journal.Operation).TakesKey
		conditional = func(op *journal.Operation) bool { return op.Class == journal.ClassConditional }
		async       = func(op *journal.Operation) bool { return op.Async }
		metered     = func(op *journal.Operation) bool { return op.CanTimeOut() }

		one      = func(kind fault.Kind) []fault.Spec { return []fault.Spec{{Kind: kind}} }
		throttle = fault.Spec{Kind: fault.Reject, Status: http.StatusTooManyRequests, RetryAfter: new(1)}
	)
	return []Scenario{
		{Name: "drop_before", faults: one(fault.DropBefore), fits: always,
			Story: "the connection closes before the server does the work"},
		{Name: "drop_after", faults: one(fault.DropAfter), fits: always,
			Story: "the server does the work, and its answer is lost"},
		{Name: "truncate", faults: one(fault.Truncate), fits: always,
			Story: "the server does the work, and its answer is cut off halfway"},
		{Name: "error_after", faults: one(fault.ErrorAfter), fits: always,
			Story: "the server does the work, and then answers 500"},
		{Name: "reject", faults: one(fault.Reject), fits: always,
			Story: "the server answers 503 and does nothing"},
		{Name: "throttle", faults: []fault.Spec{throttle}, fits: always, minWait: time.Second,
			Story: "the server answers 429 and asks for a second's wait"},
		{Name: "drop_then_throttle", faults: append(one(fault.DropAfter), throttle), fits: keyed, minWait: time.Second,
			Story: "the server does the work, its answer is lost, and the retry gets a 429"},
		{Name: "error_during", faults: []fault.Spec{{Kind: fault.ErrorDuring, UntilRetried: true}}, fits: keyed,
			Story: "a gateway answers 504 while the server goes on with the work"},
		{Name: "concurrent_edit", faults: one(fault.ConcurrentEdit), fits: conditional,
			Story: "someone else changes the resource just before the request"},
		{Name: "fail_operation", faults: one(fault.FailOperation), fits: async, byName: true,
			Story: "the server accepts the request, and the work fails later"},
		{Name: "provider_timeout", faults: one(fault.ProviderTimeout), fits: metered, byName: true,
			Story: "the work is done and charged for, but the answer is 502"},
	}
}
