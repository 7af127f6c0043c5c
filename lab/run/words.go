package run

import (
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
)

// Round shortens a duration to what is worth reading.
func Round(d time.Duration) time.Duration {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond)
	case d < 10*time.Second:
		return d.Round(100 * time.Millisecond)
	}
	return d.Round(time.Second)
}

// Sentence gives a clause a capital and a full stop.
func Sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }

// LastFew returns the seqs of the last requests, for a problem that no single request proves.
func LastFew(entries []journal.Entry) []int64 {
	var last []int64
	for i := max(0, len(entries)-3); i < len(entries); i++ {
		last = append(last, entries[i].Seq)
	}
	return last
}
