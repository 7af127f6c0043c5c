package report

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/onceplane/onceplane/lab/run"
)

// Paths say where the report goes in each format. An empty one asks for none.
type Paths struct{ JUnit, JSON, HTML string }

// Files are the reports that were asked for.
type Files []file

type file struct {
	flag, path string
	write      func(io.Writer, *run.Report) error
}

// NewFiles writes nothing yet.
func NewFiles(paths Paths) (files Files, _ error) {
	for _, f := range []file{{"--junit", paths.JUnit, JUnit}, {"--json", paths.JSON, JSON}, {"--html", paths.HTML, HTML}} {
		if f.path != "" {
			files = append(files, f)
		}
	}
	return files, nil
}

// Begin writes reports that say that the method did not finish. So a bad path does not cost a whole check, and last
// time's report cannot pass for this one's.
func (files Files) Begin(method *run.Profile) error {
	unfinished := run.NewReport(method)
	unfinished.Obstacle = "the " + method.Name + " did not finish"
	return files.Save(unfinished)
}

// Save writes each file.
func (files Files) Save(report *run.Report) (all error) {
	for _, f := range files {
		out, err := os.Create(f.path)
		if err == nil {
			err = errors.Join(f.write(out, report), out.Close())
		}
		if err != nil {
			all = errors.Join(all, fmt.Errorf("%s: %w", f.flag, err))
		}
	}
	return all
}
