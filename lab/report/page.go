// Package report writes a [run.Report]: as text and HTML for people, and as JSON and JUnit for programs.
// Much of a report is the client's own text, none of which reaches a terminal or a file as a control
// character. It knows no method: all that differs between them is in the report's [run.Profile].
package report

import (
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/run"
)

// Style is what the text may count on.
type Style struct {
	Width  int
	Colour bool
}

// Plain is the style of a pipe or a file.
func Plain() Style { return Style{Width: 80} }

// A span is text in one colour. Colour only repeats what the words say.
type span struct {
	text string
	ink  color.Attribute
}

const (
	plain  = color.Reset
	bold   = color.Bold
	faint  = color.Faint
	red    = color.FgRed
	green  = color.FgGreen
	yellow = color.FgYellow
	cyan   = color.FgCyan
)

func (p *page) inkOf(r *run.Run) color.Attribute {
	switch {
	case r.Fails:
		return red
	case r.Outcome == p.method.Good:
		return green
	case r.Outcome == "", r.Outcome == run.NotTested:
		return faint
	}
	return yellow
}

// A page collects lines. All text passes through line, which makes it harmless.
type page struct {
	Style
	method *run.Profile
	strings.Builder
}

func (p *page) line(spans ...span) {
	for _, s := range spans {
		text := visible.Text(s.text)
		if p.Colour && s.ink != plain {
			ink := color.New(s.ink)
			ink.EnableColor()
			text = ink.Sprint(text)
		}
		p.WriteString(text)
	}
	p.WriteByte('\n')
}

// paragraph wraps text to the right of a label, which sets the indent of every line.
func (p *page) paragraph(label span, text span) {
	indent := width(label.text)
	for line := range strings.SplitSeq(wordwrap.WrapString(visible.Text(text.text), uint(max(20, p.Width-indent))), "\n") {
		p.line(label, span{line, text.ink})
		label = span{text: strings.Repeat(" ", indent)}
	}
}

// field is a paragraph with a name in the margin.
func (p *page) field(name, text string) { p.paragraph(margin(name), span{text: text}) }

func margin(name string) span { return span{"  " + pad(name, 8), bold} }

func width(text string) int { return utf8.RuneCountInString(text) }

func pad(text string, to int) string { return text + strings.Repeat(" ", max(0, to-width(text))) }

// clip shortens text to the given width by cutting out its middle.
func clip(text string, to int) string {
	runes := []rune(visible.Text(text))
	to = max(to, 8)
	if len(runes) <= to {
		return string(runes)
	}
	return string(runes[:to/2]) + "…" + string(runes[len(runes)-(to-1)/2:])
}
