package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/run"
)

// This file shows what a command printed.

// output shows the end of what the command and the service printed: more of it where it is the only clue.
func (p *page) output(r *run.Run) {
	most := 8
	if r.Outcome == "" {
		most = 40
	}
	p.lastLines("Output", r.Exit.Output, most, r.Exit.Omitted > 0)
	if r.ServiceDied() {
		most = 40
	}
	if r.Service != nil {
		p.lastLines("Service", r.Service.Output, most, false)
	}
}

func (p *page) lastLines(name, output string, most int, isCut bool) {
	lines := outputLines(output)
	label := margin(name)
	if len(lines) > most || isCut {
		p.line(label, span{"(only its end is shown)", faint})
		label = margin("")
		lines = lines[max(0, len(lines)-most):]
	}
	for _, line := range lines {
		p.line(label, span{"| ", faint}, span{text: clip(line, 4*p.Width)})
		label = margin("")
	}
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;:]*[mK]`)

// outputLines returns the lines of what a command printed, without its colours and its blank lines.
func outputLines(output string) []string {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(colourCode.ReplaceAllString(output, ""))
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

func visibleOutput(output string) string {
	var text strings.Builder
	for _, line := range outputLines(output) {
		text.WriteString(visible.Text(line) + "\n")
	}
	return text.String()
}
