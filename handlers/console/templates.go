package console

import (
	"embed"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/report/timeline"
)

// This file has the templates, and the functions with which they put values into words.

//go:embed web/*.html
var templateFiles embed.FS

func parseTemplates() *template.Template {
	t := template.New("").Funcs(template.FuncMap{
		"duration": timeline.Duration,
		"count": func(n int, noun string) string {
			return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
		},
		"clock":   func(t time.Time) string { return t.UTC().Format(time.DateTime) },
		"status":  statusMark,
		"shorten": timeline.Shorten,
		"words":   words,
	})
	return template.Must(template.Must(t.Parse(timeline.Templates())).ParseFS(templateFiles, "web/*.html"))
}

// Left is how long it is until a time on the sandbox's clock, or empty once that has passed.
func (f *frame) Left(until time.Time) string {
	left := until.Sub(f.Sandbox.Now())
	switch {
	case left <= 0:
		return ""
	case left > time.Second:
		left = left.Round(time.Second)
	}
	return timeline.Duration(left)
}

// statusMark goes by the words that every service's statuses are made of, so a new one needs nothing here.
func statusMark(status string) timeline.Mark {
	word := strings.ToLower(status)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(word, part) })
	}
	switch {
	case has("error", "fail"):
		return timeline.Mark{Sign: "✕", Word: status, Tone: "bad"}
	case has("progress", "flight", "blocked"), strings.HasSuffix(word, "ing") && word != "running":
		return timeline.Mark{Sign: "◐", Word: status, Tone: "warn"}
	case word == "off", has("stopped", "inactive", "disabled", "paused", "suspended"),
		has("cancel", "expired", "abandoned", "delete", "rollback", "captured"):
		return timeline.Mark{Sign: "○", Word: status, Tone: "plain"}
	}
	return timeline.Mark{Sign: "●", Word: status, Tone: "good"}
}

func words(name string) string { return strings.ReplaceAll(name, "_", " ") }
