package report

import (
	"encoding/json"
	"io"

	"github.com/onceplane/onceplane/lab/run"
)

// JSON writes the report for a program to read, in the shape that its method gives it.
func JSON(w io.Writer, report *run.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report.Method.JSON(report))
}
