package main

import "fmt"

// A figure is a row of the table with which a run ends.
type figure struct {
	name, ours, theirs, ratio string
	target                    string // empty if it has none
	missed                    bool
}

// noteRate adds the ratio of two rates. Its target is a lower bound, or 0 for none.
func (o *options) noteRate(name string, ours, theirs speed, target float64) {
	ratio := ours.perSecond / theirs.perSecond
	f := figure{name: name, ours: fmt.Sprintf("%.0f/s", ours.perSecond), theirs: fmt.Sprintf("%.0f/s", theirs.perSecond), ratio: fmt.Sprintf("%.2f", ratio)}
	if target > 0 {
		f.target, f.missed = fmt.Sprint(target, " or more"), ratio < target
	}
	o.summary = append(o.summary, f)
}

// noteTime adds the ratio of two times in milliseconds, whose target is 1/parts.
func (o *options) noteTime(name string, ours, theirs, parts float64) {
	o.summary = append(o.summary, figure{
		name, fmt.Sprintf("%.0f ms", ours), fmt.Sprintf("%.0f ms", theirs), fmt.Sprintf("1/%.0f", theirs/ours),
		fmt.Sprint("1/", parts, " or less"), theirs/ours < parts,
	})
}

// noteShare adds the ratio of two costs, whose target is an upper bound.
func (o *options) noteShare(name, format string, ours, theirs, target float64) {
	o.summary = append(o.summary, figure{
		name:   name,
		ours:   fmt.Sprintf(format, ours),
		theirs: fmt.Sprintf(format, theirs),
		ratio:  fmt.Sprintf("%.2f", ours/theirs),
		target: fmt.Sprint(target, " or less"),
		missed: ours/theirs > target,
	})
}

func (o *options) noteMemory(name string, megabytes, target float64) {
	o.summary = append(o.summary, figure{name: name, ours: fmt.Sprintf("%.0f MB", megabytes), target: fmt.Sprint(target, " MB or less"), missed: megabytes > target})
}

// printSummary writes Markdown, as docs/figures.md has it.
func (o *options) printSummary() {
	if o.summary == nil {
		return
	}
	fmt.Print("\n| Measure | Onceplane | The other | Ratio | Target |\n|---|---|---|---|---|\n")
	for _, f := range o.summary {
		if f.missed {
			f.target += ": **missed**"
		}
		fmt.Printf("| %s | %s | %s | %s | %s |\n", f.name, f.ours, f.theirs, f.ratio, f.target)
	}
}
