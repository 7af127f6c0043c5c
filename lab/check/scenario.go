package check

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// A Scenario is one way for a run to go wrong.
type Scenario struct {
	Name  string
	Story string // what happens, as a clause

	// faults are armed in order. Only the first has to fire: the others wait for a retry.
	faults []fault.Spec
	wait   time.Duration // what it asks a client to wait

	// fits says which of the clean run's requests it can hit.
	fits func(*request) bool
	// fair, if set, says on which of those a correct client is sure to pass. It hits the others only if
	// --fault names it.
	fair          func(*request) bool
	writes, reads coverage
	later         bool // by default it hits every request, and not only the first of each call site
	// whole makes it one run that affects every request that it fits.
	whole bool

	// like names a scenario that is the same failure in another form. To fail here and recover there is brittle.
	like string
	// harmless says that the server does nothing wrong, so that any failure is brittle. It gives the cause of
	// whatever goes wrong in the run.
	harmless *cause
}

// coverage is how many of a command's writes, or reads, a scenario hits.
type coverage int

const (
	never coverage = iota
	ifNamed
	ifThorough // or named
	onePerClass
	eachOfFew // or one per class, if the command has more than fewWrites
	each
)

const fewWrites = 5

// A cause is a mistake and its cure.
type cause struct{ title, why, fix string }

func arrived(r *request) bool   { return r.Reach != journal.ReachedNothing }
func handled(r *request) bool   { return r.Reach == journal.ReachedHandler }
func committed(r *request) bool { return r.Committed }

// Scenarios returns every scenario, in the order in which they run.
//
// Each stands for something that happens in production. A load balancer closes an idle connection (drop_before), a
// server restarts in a deploy (drop_after), a firewall forgets a connection (hang), or a gateway's timeout is shorter
// than the work (error_during). Retries push a client over its rate limit (drop_then_throttle), two tools manage one
// resource (concurrent_edit), a zone has no capacity (fail_operation), or a CI job is cancelled (crash).
//
// No client can survive error_during without a key. And throttle_date and stale_read are not run by default, because
// the built-in APIs promise not to behave so.
func Scenarios() []Scenario {
	var (
		one      = func(kind fault.Kind) []fault.Spec { return []fault.Spec{{Kind: kind}} }
		always   = func(kind fault.Kind) []fault.Spec { return []fault.Spec{{Kind: kind, Times: math.MaxInt32}} }
		throttle = fault.Spec{Kind: fault.Reject, Status: http.StatusTooManyRequests, RetryAfter: new(1)}
		briefly  = fault.Spec{Kind: fault.Reject, Status: http.StatusTooManyRequests, RetryAfter: new(0)}
		during   = fault.Spec{Kind: fault.ErrorDuring, UntilRetried: true, Delay: new(2 * time.Second)}

		takesKey    = func(r *request) bool { return handled(r) && r.Operation.TakesKey() }
		protected   = func(r *request) bool { return r.Operation.TakesKey() }
		conditional = func(r *request) bool { return committed(r) && r.Operation.Class == journal.ClassConditional }
		polled      = func(r *request) bool { return r.polled }
		readsNew    = func(r *request) bool { return r.readsNew }
	)
	return []Scenario{
		{Name: "drop_before", faults: one(fault.DropBefore), fits: arrived, writes: each, reads: ifThorough,
			Story: "the connection closes before the server does the work"},
		{Name: "drop_after", faults: one(fault.DropAfter), fits: handled, writes: each, later: true,
			Story: "the server does the work, and its response is lost"},
		{Name: "truncate", faults: one(fault.Truncate), fits: handled, writes: each, reads: ifThorough,
			Story: "the server does the work, and its response is cut off halfway"},
		{Name: "error_after", faults: one(fault.ErrorAfter), fits: handled, writes: each,
			Story: "the server does the work, and then returns 500"},
		{Name: "reject", faults: one(fault.Reject), fits: arrived, writes: each, reads: each,
			Story: "the server returns 503 and does nothing"},
		{Name: "throttle", faults: []fault.Spec{throttle}, fits: arrived, writes: each, reads: ifThorough, wait: time.Second,
			Story: "the server returns 429 and asks for a second's wait"},
		{Name: "drop_then_throttle", faults: append(one(fault.DropAfter), briefly), fits: takesKey, writes: each,
			Story: "the server does the work, its response is lost, and the retry gets a 429"},
		{Name: "error_during", faults: []fault.Spec{during}, fits: committed, fair: protected, writes: each,
			Story: "a gateway returns 504 while the server goes on with the work"},
		{Name: "concurrent_edit", faults: one(fault.ConcurrentEdit), fits: conditional, writes: each,
			Story: "someone else changes the resource just before the request"},
		{Name: "bad_gateway", faults: one(fault.BadGateway), fits: handled, writes: onePerClass, like: "error_after",
			Story: "the server does the work, and a proxy returns 502 with an HTML page"},
		{Name: "unavailable", faults: one(fault.Unavailable), fits: arrived, writes: onePerClass, like: "reject", wait: time.Second,
			Story: "a proxy returns 503 with an HTML page, and asks for a second's wait"},
		{Name: "hang", faults: one(fault.Hang), fits: handled, writes: onePerClass, like: "drop_after", wait: 5 * time.Second,
			Story: "the server does the work, and no response comes for five seconds"},
		{Name: "outage", faults: one(fault.Outage), fits: arrived, writes: eachOfFew, wait: 5 * time.Second,
			Story: "the server returns 503 to the request and to all its retries, for five seconds"},
		{Name: "drop_then_outage", faults: one(fault.DropThenOutage), fits: handled, writes: eachOfFew, wait: 5 * time.Second,
			Story: "the server does the work, its response is lost, and all retries get 503 for five seconds"},
		{Name: "throttle_date", faults: one(fault.ThrottleDate), fits: arrived, writes: ifThorough, like: "throttle", wait: 3 * time.Second,
			Story: "the server returns 429, with a date in Retry-After"},
		{Name: "fail_operation", faults: one(fault.FailOperation), fits: committed, fair: polled, writes: each,
			Story: "the server accepts the request, and the work fails later"},
		{Name: "provider_timeout", faults: one(fault.ProviderTimeout), fits: committed, writes: ifThorough,
			Story: "the work is done, but its provider times out and the response is 502"},
		{Name: "crash", faults: one(fault.Crash), fits: committed, writes: each,
			Story: "the server does the work, the command is killed before the response, and it is run again"},
		{Name: "stale_read", faults: one(fault.StaleRead), fits: readsNew, reads: ifNamed, harmless: &trustsStaleRead,
			Story: "the first read of a new resource gets 404"},
		{Name: "slow_operations", faults: always(fault.SlowOperations), fits: committed, writes: each, whole: true, wait: time.Second, harmless: &doesNotWait,
			Story: "nothing fails, but every operation takes a second"},
		{Name: "short_pages", faults: always(fault.ShortPages), fits: listsSeveral, reads: each, whole: true, harmless: &doesNotReadOn,
			Story: "nothing fails, but every page of a list holds one item"},
		{Name: "new_fields", faults: always(fault.NewFields), fits: handled, writes: each, reads: each, whole: true, harmless: &decodesStrictly,
			Story: "nothing fails, but the objects in responses have a field that the spec lacks"},
	}
}

func scenarioNamed(name string) Scenario {
	all := Scenarios()
	return all[slices.IndexFunc(all, func(s Scenario) bool { return s.Name == name })]
}

func scenarioNames() (names []string) {
	for _, s := range Scenarios() {
		names = append(names, s.Name)
	}
	return names
}

// described is what a report knows of the scenario.
func (s *Scenario) described() run.Scenario { return run.Scenario{Name: s.Name, Story: s.Story} }

// kills reports whether the command is killed in this scenario, which only a resumable one can survive.
func (s *Scenario) kills() bool { return s.faults[0].Kind == fault.Crash }

// losesResult reports whether the server does the work, and the client is not told.
func (s *Scenario) losesResult() bool {
	return slices.Contains([]fault.Kind{fault.DropAfter, fault.Truncate, fault.ErrorAfter, fault.BadGateway, fault.Hang}, s.faults[0].Kind)
}

// family is the same for a scenario and those that depend on it.
func (s *Scenario) family() string {
	if s.lasts() {
		return "outage"
	}
	return cmp.Or(s.like, s.Name)
}

// runsAlone reports whether each of its runs needs an execution of its own.
func (s *Scenario) runsAlone() bool { return s.whole || s.kills() || s.lasts() }

// lasts reports whether the retries fail too, so that a correct client may have to stop.
func (s *Scenario) lasts() bool {
	return s.faults[0].Kind == fault.Outage || s.faults[0].Kind == fault.DropThenOutage
}

// row returns what the target says of the scenario's fault, or nil if it has no such fault.
func (s *Scenario) row(offered []fault.Row) *fault.Row {
	return first(offered, func(row *fault.Row) bool { return row.Kind == s.faults[0].Kind })
}
