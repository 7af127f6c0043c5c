package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/onceplane/onceplane/lab/run"
)

// Paths say where the report goes in each format. An empty one asks for none.
type Paths struct {
	JUnit string `name:"junit" placeholder:"FILE" help:"Write a JUnit report."`
	JSON  string `name:"json" placeholder:"FILE" help:"Write a JSON report."`
	HTML  string `name:"html" placeholder:"FILE" help:"Write an HTML report, with the timeline of each run."`
}

// A format is one kind of report file.
type format struct {
	flag, name string
	write      func(io.Writer, *run.Report) error
	// start matches how such a report begins, in this release and all earlier ones.
	start *regexp.Regexp
}

var (
	junitFormat = format{"--junit", "JUnit", writeJUnit,
		regexp.MustCompile(`^<\?xml[^>]*>\s*<testsuites[^>]*>\s*<testsuite name="onceplane \w+"`)}
	jsonFormat = format{"--json", "JSON", writeJSON,
		regexp.MustCompile(`^\{\s*"result":\s*"(pass|fail|inconclusive)",\s*("reason":.*)?\s*("basis":.*)?\s*"(settle|clean|runs)":`)}
	htmlFormat = format{"--html", "HTML", writeHTML,
		regexp.MustCompile(`^\s*<!doctype html>\s*<html[^>]*>\s*<head>\s*(<meta[^>]*>\s*)*<title>\w+ · onceplane \w+</title>`)}
)

// Files are the reports that were asked for. A report replaces only an empty file or an earlier report of its
// format, and is written whole or not at all.
type Files []file

type file struct {
	format
	path string
}

// NewFiles refuses a path that a report may not replace. It writes nothing.
func NewFiles(paths Paths) (Files, error) {
	var files Files
	takenBy := map[string]string{} // flags, by the file that they replace
	for _, f := range []file{{junitFormat, paths.JUnit}, {jsonFormat, paths.JSON}, {htmlFormat, paths.HTML}} {
		if f.path == "" {
			continue
		}
		to, err := f.destination()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.flag, err)
		}
		if takenBy[to.path] != "" && !to.isStream {
			return nil, fmt.Errorf("%s and %s name the same file, %s", takenBy[to.path], f.flag, f.path)
		}
		takenBy[to.path] = f.flag
		files = append(files, f)
	}
	return files, nil
}

// Begin writes reports that say that the method did not finish. So a folder that cannot be written does not cost a
// whole check, and last time's report cannot pass for this one's. A stream gets only the final report.
func (files Files) Begin(method *run.Profile) error {
	unfinished := run.NewReport(method)
	unfinished.Obstacle = "the " + method.Name + " did not finish"
	return files.save(unfinished, false)
}

// Save writes the final report to each file that can still take it.
func (files Files) Save(report *run.Report) error { return files.save(report, true) }

func (files Files) save(report *run.Report, final bool) (all error) {
	for _, f := range files {
		if err := f.save(report, final); err != nil {
			all = errors.Join(all, fmt.Errorf("%s: %w", f.flag, err))
		}
	}
	return all
}

func (f file) save(report *run.Report, final bool) error {
	to, err := f.destination() // anew, since the command may have put a file of its own there
	if err != nil {
		return err
	}
	if to.isStream && !final {
		return nil
	}
	var text bytes.Buffer
	if err := f.write(&text, report); err != nil {
		return err
	}
	return to.write(text.Bytes())
}

// writeJSON writes the report for a program to read, in the shape that its method gives it.
func writeJSON(w io.Writer, report *run.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report.Method.JSON(report))
}
