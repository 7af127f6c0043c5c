package evidence

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/onceplane/onceplane/lab/evidence/field"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Restart is a request of the second clean run that had a key of the first with another body, and got the first one's id.
type Restart struct {
	// ReturnedID is the id that both responses have.
	ReturnedID string
	// Counts says that the operation's keys count up from 0 or 1. Any other may be a business key, which rightly comes again.
	Counts bool
}

// Restart returns nil for any request but such a one.
func (r *Run) Restart(e *journal.Entry) *Restart {
	b := r.baseline
	x := r.bySeq[e.Seq]
	if len(b.clean) == 0 || r != b.clean[1] || !x.Operation.Proxied || !x.HasKey() || !x.succeeded() {
		return nil
	}
	var keys []string
	id := ""
	for _, before := range b.clean[0].exchanges {
		if before.Operation.ID != x.Operation.ID || !before.succeeded() {
			continue
		}
		keys = append(keys, before.Key)
		if before.Key == x.Key && before.Fingerprint != x.Fingerprint && r.agreeOtherwise(before, x) {
			id = r.sharedID(before, x)
		}
	}
	if id == "" {
		return nil
	}
	return &Restart{ReturnedID: id, Counts: areCounters(slices.Compact(keys))}
}

// sharedID returns an id that both responses have, or "". A server that is emptied may give a short one again.
func (r *Run) sharedID(first, second *exchange) string {
	const shortestRandom = 12
	for _, v := range second.candidates() {
		isID := v.text == second.ReturnedID || v.role() == field.ID
		if isID && slices.Contains(first.response(), v) && (!r.baseline.emptied || len(v.text) >= shortestRandom) {
			return v.text
		}
	}
	return ""
}

var numbered = regexp.MustCompile(`^(\D*)(\d{1,9})$`)

func areCounters(keys []string) bool {
	var numbers []int
	for _, key := range keys {
		parts := numbered.FindStringSubmatch(key)
		if parts == nil {
			return false
		}
		number, _ := strconv.Atoi(parts[2])
		numbers = append(numbers, number)
	}
	// One key alone, such as invoice-1, may be a business key.
	isBare := numbered.FindStringSubmatch(keys[0])[1] == ""
	lowest := slices.Min(numbers)
	return lowest == 0 || lowest == 1 && (isBare || len(numbers) > 1)
}
