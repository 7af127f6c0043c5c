package orchestration

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// maxExpansion bounds the bytes that a template's references stand for: a few of them can repeat a large
// parameter.
const maxExpansion = 1 << 20

// A Blueprint is a template with values for its parameters.
type Blueprint struct {
	template.Template
	Arguments []template.Argument `json:"arguments"`
}

// ParseTemplate reads a template, and refuses a resource type that the sandbox has no counterpart for.
func ParseTemplate(text string) (*template.Template, error) {
	t, err := template.Parse(text)
	if err != nil {
		return nil, err
	}
	for _, r := range t.Resources {
		if types[r.Type] == nil {
			return nil, template.NotSupported.Errorf("The type %q of the resource %s is not supported. Use one of %s.",
				refusal.Excerpt(r.Type), r.Name, strings.Join(slices.Sorted(maps.Keys(types)), ", "))
		}
	}
	return t, nil
}

// same reports whether two blueprints have the same template and the same values, however those were given.
func (b *Blueprint) same(other *Blueprint) bool {
	return b.Same(&other.Template) && slices.EqualFunc(b.Arguments, other.Arguments, func(x, y template.Argument) bool {
		return x.Name == y.Name && x.Hidden == y.Hidden && slices.Equal(x.Value, y.Value)
	})
}

// accountID has the 16 digits of an Alibaba Cloud account's.
func accountID(sandboxID string) string {
	sum := sha256.Sum256([]byte(sandboxID))
	return strconv.FormatUint(1e15+binary.BigEndian.Uint64(sum[:])%9e15, 10)
}

// lookup resolves parameters by itself, and resources by the function given.
func (s *Stack) lookup(tx *core.Tx, resource func(template.Reference) (string, error)) template.Lookup {
	account := accountID(tx.Sandbox.ID)
	pseudo := map[string]string{
		template.StackName: s.Name, template.StackID: s.ID, template.Region: s.Region,
		template.AccountID: account, template.TenantID: account,
	}
	return func(r template.Reference) (jsontext.Value, error) {
		i := slices.IndexFunc(s.Blueprint.Arguments, func(a template.Argument) bool { return a.Name == r.Name })
		if i >= 0 {
			return s.Blueprint.Arguments[i].Value, nil
		}
		if r.Name == template.NoValue {
			return jsontext.Value("null"), nil
		}
		text, ok := pseudo[r.Name]
		if !ok {
			var err error
			if text, err = resource(r); err != nil {
				return nil, err
			}
		}
		if r.Attribute == groupsAttribute {
			return json.Marshal(strings.FieldsFunc(text, func(c rune) bool { return c == ',' }))
		}
		return json.Marshal(text)
	}
}

// evaluate is for a value whose resources have all been made. It can fail though the rehearsal passed, if a
// function cannot take a resource's real attribute, or makes too much of it.
func (s *Stack) evaluate(tx *core.Tx, path string, value jsontext.Value) (jsontext.Value, error) {
	e := template.Evaluator{Computed: s.Progress.Computed, Lookup: s.lookup(tx, func(r template.Reference) (string, error) {
		if r.Attribute != "" {
			return s.wanted(r.Name).Attributes[r.Attribute], nil
		}
		return s.wanted(r.Name).PhysicalID, nil
	})}
	result, err := e.Evaluate(path, value)
	// A small template can compute a megabyte, with no query to show for it.
	tx.AddCost(store.Cost(len(value)+e.Computed-s.Progress.Computed+len(result)) / 256)
	s.Progress.Computed = e.Computed
	return result, err
}

// rehearse evaluates the blueprint with a stand-in for each id, and for each attribute that only the cloud
// knows. So a mistake which can be seen now refuses the call, and does not fail the stack later.
func (s *Stack) rehearse(tx *core.Tx) error {
	standIn := uuid.Nil.String()
	attributes := map[string]map[string]string{}
	lookup := s.lookup(tx, func(r template.Reference) (string, error) {
		known := types[s.Blueprint.Resource(r.Name).Type].attributes
		if r.Attribute != "" && !slices.Contains(known, r.Attribute) {
			return "", r.Invalid("for the resource " + r.Name + " " + suggest.Unknown("attribute", r.Attribute, known))
		}
		if value, ok := attributes[r.Name][r.Attribute]; ok {
			return value, nil
		}
		return standIn, nil
	})
	expansion := 0
	e := template.Evaluator{Lookup: func(r template.Reference) (jsontext.Value, error) {
		value, err := lookup(r)
		expansion += len(value)
		if expansion > maxExpansion {
			return nil, template.Malformed(r.Path,
				"the values of the references so far add up to more than the limit of 1 MiB")
		}
		return value, err
	}}
	for _, r := range s.Blueprint.Resources {
		value, err := e.Evaluate(r.Path(), r.Properties)
		if err != nil {
			return err
		}
		p, err := types[r.Type].read(r.Name, value)
		if err != nil {
			return err
		}
		attributes[r.Name] = p.attributes(standIn)
	}
	for _, o := range s.Blueprint.Outputs {
		if _, err := e.Evaluate(o.Path(), o.Value); err != nil {
			return err
		}
	}
	return nil
}
