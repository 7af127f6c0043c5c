package run

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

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

// Series lists a few names as a sentence would.
func Series(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	return english.WordSeries(names, "and")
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
