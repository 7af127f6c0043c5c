// Package inspect writes what `onceplane inspect` prints: what was understood of a spec, and why.
package inspect

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/openapi"
)

type report struct {
	Operations []operation `json:"operations"`
	Warnings   []string    `json:"warnings"`
	Unenforced []string    `json:"not_enforced"`
}

type operation struct {
	Name   string       `json:"name"`
	Method string       `json:"method"`
	Path   string       `json:"path"`
	Role   openapi.Role `json:"role"`
	Key    *string      `json:"key"`
	Why    string       `json:"why"`
}

// JSON writes every operation, and the warnings.
func JSON(w io.Writer, spec *openapi.Spec) error {
	r := report{Warnings: spec.AllWarnings(), Unenforced: spec.Unenforced()}
	for _, op := range spec.Operations {
		row := operation{Name: op.Name, Method: op.Method, Path: op.Path, Role: op.Role, Why: op.Why}
		if op.Key != nil {
			row.Key = new(op.Key.String())
		}
		r.Operations = append(r.Operations, row)
	}
	if err := json.MarshalWrite(w, r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// A page is text that is being written.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(visible.Text(fmt.Sprintf(format, args...)), " ") + "\n")
}

// table aligns the columns. A cell past the widest pushes only its own row.
func (p *page) table(rows [][]string) {
	const widest = 72
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			if len(cell) <= widest {
				widths[i] = max(widths[i], len(cell))
			}
		}
	}
	for _, row := range rows {
		var text strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&text, "  %-*s", widths[i], cell)
		}
		p.line("%s", text.String())
	}
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.String())
	return err
}
