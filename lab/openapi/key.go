package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Key is where an operation takes its idempotency key.
type Key struct {
	infer.Place
	Required, UUID bool
	// Why says what declares it.
	Why string
}

// findKey looks at --key, then at x-idempotency, then for a well-known name. A flag's place counts for every write,
// unless another flag's is one that the operation declares.
func (op *Operation) findKey(flagged []infer.Place) error {
	written := op.node.Get("x-idempotency")
	ifMatch := written.Get("if-match").Text()
	if ifMatch == "required" || ifMatch == "optional" {
		op.IfMatch = &Parameter{Name: "If-Match", In: infer.InHeader, Required: ifMatch == "required"}
	}
	if !op.Role.Writes() {
		return nil
	}
	if !op.steps.endsInParameter() || op.Method != http.MethodPut && op.Method != http.MethodPost {
		flagged = xslices.Without(flagged, func(p infer.Place) bool { return p.In == infer.InPath })
	}
	key := xslices.First(op.possibleKeys(), func(k *Key) bool { return infer.IsKeyName(k.Name) })
	rule := cmp.Or(written.Get("key").Text(), written.Text())
	switch {
	case len(flagged) > 0:
		declared := xslices.First(flagged, func(p infer.Place) bool { return op.keyAt(p) != nil })
		key = op.newKey(cmp.Or(declared, flagged[0]), "--key")
	case rule == "ignored" || rule == "none" || rule == "false" || rule == "" && key == nil:
		return nil
	case rule == "required" || rule == "optional" || rule == "true":
		key = cmp.Or(key, &Key{Place: infer.Place{In: infer.InHeader, Name: "Idempotency-Key"}})
		key.Required = rule == "required"
		key.Why = "x-idempotency"
	case rule != "":
		place, err := infer.ParsePlace(rule)
		if err != nil {
			return fmt.Errorf("x-idempotency: the key must be required, optional, ignored or a place, and %w", err)
		}
		key = op.newKey(place, "x-idempotency")
		key.Required = key.Required || written.Get("required").True()
	}
	key.UUID = written.Get("format").Text() == "uuid"
	op.Key = key
	return nil
}

// newKey is required if the operation requires what it declares there.
func (op *Operation) newKey(at infer.Place, why string) *Key {
	declared := op.keyAt(at)
	return &Key{Place: at, Required: declared != nil && declared.Required, Why: why}
}

// KeyPlace is the zero value if the operation takes no key.
func (op *Operation) KeyPlace() infer.Place {
	if op.Key == nil {
		return infer.Place{}
	}
	return op.Key.Place
}

// possibleKeys are the operation's headers, its query's parameters and the strings of its body.
func (op *Operation) possibleKeys() (all []*Key) {
	add := func(in, name string, required bool) {
		all = append(all, &Key{Place: infer.Place{In: in, Name: name}, Required: required, Why: "a well-known name"})
	}
	for _, p := range op.Parameters {
		if p.In == infer.InHeader || p.In == infer.InQuery {
			add(p.In, p.Name, p.Required)
		}
	}
	for _, p := range op.Input().Members() {
		if p.Schema == nil || p.Schema.Is(schema.String) {
			add(infer.InBody, p.Name, p.Required)
		}
	}
	return all
}

// keyAt is nil if the operation declares nothing there.
func (op *Operation) keyAt(at infer.Place) *Key {
	outer, _, _ := strings.Cut(at.Name, ".")
	return xslices.First(op.possibleKeys(), func(key *Key) bool {
		return key.In == at.In && (strings.EqualFold(key.Name, at.Name) || key.Name == outer)
	})
}
