package main

import "fmt"

// A figure is a row of the table with which a run ends.
type figure struct{ name, value, target string }

func ratio(ours, theirs speed) string { return fmt.Sprintf("%.2f", ours.perSecond/theirs.perSecond) }

// noteRate adds the ratio of two rates, whose target is a lower bound.
func (o *options) noteRate(name string, ours, theirs speed, target float64) {
	o.summary = append(o.summary, figure{name, ratio(ours, theirs), fmt.Sprint(target, " or more")})
}

// noteStart adds the ratio of two times to start, whose target is 1/parts.
func (o *options) noteStart(name string, ours, theirs start, parts int) {
	o.summary = append(o.summary, figure{name, fmt.Sprintf("1/%.1f", theirs.millis/ours.millis), fmt.Sprintf("1/%d or less", parts)})
}

func (o *options) noteMemory(name string, megabytes float64, target int) {
	o.summary = append(o.summary, figure{name, fmt.Sprintf("%.0f MB", megabytes), fmt.Sprint(target, " MB or less")})
}

// printSummary writes Markdown, as docs/performance.md has it.
func (o *options) printSummary() {
	if o.summary == nil {
		return
	}
	fmt.Print("\n| Measure | Result | Target |\n|---|---|---|\n")
	for _, f := range o.summary {
		fmt.Printf("| %s | %s | %s |\n", f.name, f.value, f.target)
	}
}
