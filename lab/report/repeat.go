package report

import (
	"runtime"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/run"
)

// repeatable reports whether there is a command that does just this run again.
func repeatable(report *run.Report, r *run.Run) bool {
	return r != &report.Clean && r.Exit.Duration > 0
}

// repeatInFile leaves out the user's own flags and command. People upload these files, and a secret with no telling
// name or form cannot be masked.
func repeatInFile(report *run.Report, r *run.Run) string {
	return title(report) + " " + strings.Join(report.Select(r), " ") + " [your other flags] -- COMMAND"
}

// repeat shows the command that does just this run again, in a form that can be pasted, and which variables it needs.
func (p *page) repeat(report *run.Report, r *run.Run) {
	arguments, variables := report.Repeat(r)
	if len(variables) > 0 {
		p.field("Set", english.WordSeries(variables, "and")+", for the "+
			english.PluralWord(len(variables), "secret", "")+" that the next line leaves out.")
	}
	label := margin("Repeat")
	// A script's own lines must stay as they are, inside their quotes.
	for line := range strings.SplitSeq(p.wrapCommand(title(report), arguments), "\n") {
		p.line(label, span{line, cyan})
		label = span{}
	}
}

// wrapCommand breaks the line between arguments, as a POSIX shell allows.
func (p *page) wrapCommand(text string, arguments []string) string {
	const continued = ` \`
	indent := margin("").text
	used := width(indent + text)
	for i, argument := range arguments {
		room := p.Width
		if i < len(arguments)-1 {
			room -= width(continued)
		}
		used += 1 + width(argument)
		if used <= room || runtime.GOOS == "windows" {
			text += " " + argument
			continue
		}
		text += continued + "\n" + indent + argument
		used = width(indent + argument)
	}
	return text
}
