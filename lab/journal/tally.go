package journal

import (
	"fmt"
	"slices"
)

// A Rule is one way to break an API's contract.
type Rule string

// The rules. All but the last are the client's mistakes.
const (
	UnknownRoute     Rule = "unknown-route"
	UnknownParameter Rule = "unknown-parameter"
	InvalidRequest   Rule = "invalid-request"
	Deprecated       Rule = "deprecated"
	InvalidResponse  Rule = "invalid-response"
)

// A Violation is a difference between a request, or its response, and the API's spec.
type Violation struct {
	Rule    Rule
	Message string
}

// Limits of a [Tally]. Further violations of a rule are only counted, and further operations of an upstream with no
// spec are left out.
const (
	mostViolationsOfEntry = 10
	mostViolationsOfRule  = 100
	mostRequestsCited     = 20
	mostProxied           = 1000
	longestMessage        = 500
)

// Violate notes a violation on the entry.
func (e *Entry) Violate(rule Rule, message string) {
	short := fmt.Sprintf("%.*s", longestMessage, message) // a copy, which the tally can keep
	if short != message {
		short += "…"
	}
	v := Violation{rule, short}
	if len(e.Violations) < mostViolationsOfEntry && !slices.Contains(e.Violations, v) {
		e.Violations = append(e.Violations, v)
	}
}

// A Tally counts the requests that have completed since the journal was last cleared. It is bounded, and loses
// nothing when the journal overflows.
type Tally struct {
	// Calls and Violations are in the order of their first requests.
	Calls      []Calls
	Violations []Violated
	// Omitted counts the violations that were seen once their rule had reached its limit.
	Omitted int
}

// Calls counts the requests to one operation.
type Calls struct {
	Operation *Operation
	Count     int
	// Statuses are those that the client was sent, in ascending order.
	Statuses []int
}

// Violated is one violation, with the requests that had it.
type Violated struct {
	Violation
	Operation string
	Count     int
	// Requests are the seqs of the first few.
	Requests []int64
}

type operationKey struct{ api, id string }

type violationKey struct {
	Violation
	operation string
}

// A counter keeps a tally. The journal's lock guards it.
type counter struct {
	Tally
	after      int64 // the last seq before the journal was cleared
	calls      map[operationKey]int
	violations map[violationKey]int
	ofRule     map[Rule]int
}

func newCounter(after int64) *counter {
	return &counter{after: after, calls: map[operationKey]int{}, violations: map[violationKey]int{}, ofRule: map[Rule]int{}}
}

// Count adds a request to the tally. Call it once, when the entry is complete. An entry that was never
// recorded counts too, but is not cited.
func (j *Journal) Count(e *Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if e.Seq != 0 && e.Seq <= j.counter.after {
		return
	}
	j.counter.call(e)
	for _, v := range e.Violations {
		j.counter.violation(e, v)
	}
	if e.Seq == 0 { // otherwise its recording tells those who wait
		j.notify()
	}
}

// CountLate adds the violations that were found after [Journal.Count], at the end of a streamed response.
func (j *Journal) CountLate(e *Entry, late []Violation) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if e.Seq <= j.counter.after {
		return
	}
	for _, v := range late {
		j.counter.violation(e, v)
	}
}

func (c *counter) call(e *Entry) {
	op := e.Operation.Declared()
	key := operationKey{op.API, op.ID}
	i, seen := c.calls[key]
	if !seen {
		if op.Proxied && len(c.Calls) >= mostProxied { // a spec bounds the others
			return
		}
		i = len(c.Calls)
		c.calls[key] = i
		c.Calls = append(c.Calls, Calls{Operation: op})
	}
	calls := &c.Calls[i]
	calls.Count++
	at, known := slices.BinarySearch(calls.Statuses, e.SentStatus)
	if !known && e.SentStatus != 0 {
		calls.Statuses = slices.Insert(calls.Statuses, at, e.SentStatus)
	}
}

func (c *counter) violation(e *Entry, v Violation) {
	key := violationKey{v, e.Operation.ID}
	if v.Rule == UnknownRoute { // the proxy has made up a name for it
		key.operation = e.Operation.Namespace()
	}
	i, seen := c.violations[key]
	if !seen {
		if c.ofRule[v.Rule] == mostViolationsOfRule {
			c.Omitted++
			return
		}
		c.ofRule[v.Rule]++
		i = len(c.Violations)
		c.violations[key] = i
		c.Violations = append(c.Violations, Violated{Violation: v, Operation: key.operation})
	}
	violated := &c.Violations[i]
	violated.Count++
	if e.Seq != 0 && len(violated.Requests) < mostRequestsCited {
		violated.Requests = append(violated.Requests, e.Seq)
	}
}

// Tally copies the journal's tally.
func (j *Journal) Tally() Tally {
	j.mu.Lock()
	defer j.mu.Unlock()
	t := Tally{Calls: slices.Clone(j.counter.Calls), Violations: slices.Clone(j.counter.Violations), Omitted: j.counter.Omitted}
	for i := range t.Calls {
		t.Calls[i].Statuses = slices.Clone(t.Calls[i].Statuses)
	}
	for i := range t.Violations {
		t.Violations[i].Requests = slices.Clone(t.Violations[i].Requests)
	}
	return t
}
