package verdict

import "github.com/onceplane/onceplane/lab/journal"

// Finding is one mistake of the client's, or one doubt.
type Finding struct {
	Rule      string   `json:"rule"`
	Severity  Severity `json:"severity"`
	Operation string   `json:"operation"`
	Requests  []int64  `json:"requests"` // the seqs that prove it, in order
	Message   string   `json:"message"`
	Fix       string   `json:"fix"`
	Ignored   bool     `json:"ignored,omitempty"`
	Evidence  Evidence `json:"evidence,omitempty"` // only where counts are not exact

	// Doubt is set if it is not known how often the write ran.
	Doubt *Doubt `json:"-"`

	// Cost is set if the observer shows the finding. It is such as "orders: +2, where the clean run had +1".
	Cost string `json:"-"`

	assumesRetry bool
}

// Evidence says how sure a finding on an upstream is.
type Evidence string

// The kinds of evidence.
const (
	Observed Evidence = "observed" // the responses or the observer show it
	Inferred Evidence = "inferred" // they make it likely, or leave it open
)

// A Doubt has the values of flags that would settle it, where the requests and responses suggest any.
type Doubt struct {
	ID  string // for --id
	Key string // for --key
	// MayBeMeant says that the doubt is whether the client meant to send both requests.
	MayBeMeant bool
}

// Fails reports whether the finding makes a verdict fail.
func (f *Finding) Fails() bool { return f.Severity == Error && !f.Ignored }

// Unproven reports whether the finding keeps a verdict from passing, although it proves no mistake.
func (f *Finding) Unproven() bool {
	return f.Rule == PossibleDuplicate && f.Evidence == Inferred && !f.Ignored
}

// ByObserver reports whether the finding is what the observer shows.
func (f *Finding) ByObserver() bool { return f.Rule == stateDiffersRule }

// Title says in a few words what the finding's rule holds against a client.
func (f *Finding) Title() string {
	rule := ruleNamed(f.Rule)
	if f.Evidence != "" && rule.upstreamTitle != "" {
		return rule.upstreamTitle
	}
	return rule.title
}

// AssumesRetry reports whether the finding takes a request for a retry only because it is like an earlier one.
// The client may mean to send both, which one journal cannot show.
func (f *Finding) AssumesRetry() bool { return f.assumesRetry }

// RefutedByRecovery reports whether the finding is groundless if the client is known to have recovered from the
// fault on this request.
func (f *Finding) RefutedByRecovery(faulted *journal.Entry) bool {
	refutedIf := ruleNamed(f.Rule).refutedIf
	return refutedIf != nil && refutedIf(f, faulted)
}

// FailsIfStrict reports whether --strict makes this warning an error.
func (f *Finding) FailsIfStrict() bool {
	return ruleNamed(f.Rule).strict && f.Evidence == Inferred && !f.Ignored
}

// CanCauseDuplicate is false for a mistake that may only come between a careless retry and its damage.
func (f *Finding) CanCauseDuplicate() bool { return !ruleNamed(f.Rule).aboutTiming }
