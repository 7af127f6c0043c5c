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
		before, matches := p.Len(), infer.Wildcards([]string{name})
		var known []string
		for _, op := range spec.Operations {
			if known = append(known, op.Name); matches.MatchString(op.Name) {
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
	if c := op.Subject(); c != nil {
		add("collection", "%s", strings.Join(append([]string{c.Path}, notes(c)...), "; "))
	}
	if op.Key != nil {
		add("key", "%s, by %s", op.Key, op.Key.Why)
	}
	add("a retry", "%s", retries[op.Class()])
	r := op.Made()
	if r.HasObject {
		add("object", "in %s", place(r.Object))
	}
	if r.HasList {
		add("list", "in %s", place(r.List))
	}
	for _, mention := range r.Mentions {
		add("also stores", "%s, in %s", place(mention.At), mention.Of.Path)
	}
	for _, by := range []struct {
		label string
		*openapi.Parameter
	}{{"page size", op.Paging.Size}, {"cursor", op.Paging.Cursor}, {"page number", op.Paging.Page}, {"offset", op.Paging.Offset}} {
		if by.Parameter != nil {
			add(by.label, "%s", by.Name)
		}
	}
	return rows
}

func place(at []string) string { return cmp.Or(strings.Join(at, "."), "the body") }
