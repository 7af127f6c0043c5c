package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
)

// Details writes all that was understood of the operations with these names, in which * is a wildcard.
func Details(w io.Writer, spec *openapi.Spec, names []string) error {
	p := &page{}
	for _, name := range names {
		before := p.Len()
		matches := infer.Wildcards([]string{name})
		var known []string
		for _, op := range spec.Operations {
			known = append(known, op.Name)
			if matches.MatchString(op.Name) {
				p.line("%s: %s %s", op.Name, op.Method, op.Path)
				p.table(details(op))
				p.line("")
			}
		}
		if p.Len() == before {
			return errors.New("--operation: " + visible.Text(suggest.Unknown("operation", name, known)))
		}
	}
	return p.writeTo(w)
}

var retries = map[journal.Class]string{
	journal.ClassRead: "is safe: it only reads", journal.ClassRequired: "is safe: it needs a key",
	journal.ClassOptional: "is safe with a key", journal.ClassUUID: "is safe with a key",
	journal.ClassConditional: "is safe: it needs If-Match", journal.ClassReplace: "leaves the same state",
	journal.ClassRepeats: "does the work again",
}

func details(op *openapi.Operation) (rows [][]string) {
	add := func(label, format string, args ...any) {
		rows = append(rows, []string{label, fmt.Sprintf(format, args...)})
	}
	add("role", "%s, since %s", op.Role, op.Why)
	c := op.Subject()
	if c != nil {
		add("collection", "%s", strings.Join(append([]string{c.Path}, notes(c)...), "; "))
	}
	if op.Key != nil {
		add("key", "%s, by %s", op.Key, op.Key.Why)
	}
	add("a retry", "%s", retries[op.Class()])
	r := op.CreatedResponse()
	if r.HasObject {
		add("object", "in %s", dotted(r.Object))
	}
	if r.HasList {
		add("list", "in %s", dotted(r.List))
	}
	for _, related := range r.Related {
		add("also stores", "%s, in %s", dotted(related.At), related.Of.Path)
	}
	addParameter := func(label string, p *openapi.Parameter) {
		if p != nil {
			add(label, "%s", p.Name)
		}
	}
	addParameter("page size", op.Paging.Size)
	addParameter("cursor", op.Paging.Cursor)
	addParameter("page number", op.Paging.Page)
	addParameter("offset", op.Paging.Offset)
	return rows
}

func dotted(at []string) string { return cmp.Or(strings.Join(at, "."), "the body") }
