package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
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
	if rule := written.Get("if-match").Text(); rule == "required" || rule == "optional" {
		op.IfMatch = &Parameter{Name: "If-Match", In: infer.InHeader, Required: rule == "required"}
	}
	if !op.Role.Writes() {
		return nil
	}
	if !op.steps.endsInParameter() || op.Method != http.MethodPut && op.Method != http.MethodPost {
		flagged = slices.DeleteFunc(slices.Clone(flagged), func(p infer.Place) bool { return p.In == infer.InPath })
	}
	declared := op.places()
	known := slices.IndexFunc(declared, func(k Key) bool { return infer.IsKeyName(k.Name) })
	key := Key{Place: infer.Place{In: infer.InHeader, Name: "Idempotency-Key"}}
	if known >= 0 {
		key = declared[known]
	}
	switch rule := cmp.Or(written.Get("key").Text(), written.Text()); {
	case len(flagged) > 0:
		key = Key{Place: flagged[max(0, slices.IndexFunc(flagged, func(p infer.Place) bool { return op.keyAt(p).Why != "" }))]}
		key.Required, key.Why = op.keyAt(key.Place).Required, "--key"
	case rule == "ignored" || rule == "none" || rule == "false" || rule == "" && known < 0:
		return nil
	case rule == "required" || rule == "optional" || rule == "true":
		key.Required, key.Why = rule == "required", "x-idempotency"
	case rule != "":
		place, err := infer.ParsePlace(rule)
		if err != nil {
			return fmt.Errorf("x-idempotency: the key must be required, optional, ignored or a place, and %w", err)
		}
		key = Key{Place: place, Required: op.keyAt(place).Required || written.Get("required").True(), Why: "x-idempotency"}
	}
	key.UUID, op.Key = written.Get("format").Text() == "uuid", &key
	return nil
}

// KeyPlace is the zero value if the operation takes no key.
func (op *Operation) KeyPlace() infer.Place {
	if op.Key == nil {
		return infer.Place{}
	}
	return op.Key.Place
}

// places are all where the operation declares something that could be a key.
func (op *Operation) places() (all []Key) {
	for _, p := range op.Parameters {
		if p.In == infer.InHeader || p.In == infer.InQuery {
			all = append(all, Key{Place: infer.Place{In: p.In, Name: p.Name}, Required: p.Required, Why: "a well-known name"})
		}
	}
	for _, p := range op.Input().Members() {
		if p.Schema == nil || p.Schema.Is(schema.String) {
			all = append(all, Key{Place: infer.Place{In: infer.InBody, Name: p.Name}, Required: p.Required, Why: "a well-known name"})
		}
	}
	return all
}

// keyAt is the zero Key if the operation declares nothing there.
func (op *Operation) keyAt(place infer.Place) Key {
	for _, key := range op.places() {
		if first, _, _ := strings.Cut(place.Name, "."); key.In == place.In && (strings.EqualFold(key.Name, place.Name) || key.Name == first) {
			return key
		}
	}
	return Key{}
}

// Class says what happens when the operation is sent twice.
func (op *Operation) Class() journal.Class {
	switch {
	case !op.Role.Writes():
		return journal.ClassRead
	case op.Key != nil && op.Key.Required:
		return journal.ClassRequired
	case op.Key != nil && op.Key.UUID:
		return journal.ClassUUID
	case op.Key != nil:
		return journal.ClassOptional
	case op.IfMatch != nil && op.IfMatch.Required:
		return journal.ClassConditional
	case op.Role == Create && !op.NamesItem(): // whatever its method
		return journal.ClassRepeats
	case journal.IdempotentMethod(op.Method) || op.Role != Action:
		return journal.ClassReplace
	}
	return journal.ClassRepeats
}

// NamesItem reports whether its path has the id of an item of its collection.
func (op *Operation) NamesItem() bool {
	return op.Collection != nil && slices.Contains(op.Chain, op.Collection)
}

// Describe returns the operation as the journal, the faults and the verdict know it.
func (op *Operation) Describe(api string) *journal.Operation {
	described := &journal.Operation{
		API: api, ID: op.Name, Class: op.Class(), Foreign: true, Grow: op.grow,
		Endpoint: op.isEndpoint(), ReadByName: op.readByName && op.fix.Role == "",
		Creates: op.Role == Create, Deletes: op.Role == Delete || op.Role == Action && op.Method == http.MethodDelete,
	}
	if op.Key != nil {
		described.KeyName = op.Key.Name
	}
	return described
}
