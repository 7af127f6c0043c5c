package schema

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARequestChangesNothingThatIsReadOnly(t *testing.T) {
	t.Parallel()
	s := read(t, `
A: {properties: {id: {readOnly: true}, role: {type: string, readOnly: true}, n: {}, parts: {items: {$ref: "#/A"}}}}`)
	writesRole := read(t, `A: {properties: {role: {}}}`)
	for _, c := range []struct {
		old, changed, want string
		request            *Schema
	}{
		{`null`, `{"id": 1, "Role": "admin", "n": 1}`, `{"n": 1}`, s},
		{`null`, `{"role": "admin"}`, `{"role": "admin"}`, writesRole},
		{`null`, `{"parts": [{"id": 7, "role": "admin"}]}`, `{"parts": [{"id": 7}]}`, nil},
		{`{"role": "a", "parts": [{"role": "b"}]}`, `{"role": "x", "parts": [{}]}`, `{"role": "a", "parts": [{"role": "b"}]}`, s},
		{`{"parts": [{"id": 1, "role": "b"}]}`, `{"parts": [{"id": 2}]}`, `{"parts": [{"id": 2}]}`, s},
	} {
		kept := s.KeepReadOnly(AsObject(decode(t, c.old)), AsObject(decode(t, c.changed)), []*Schema{c.request})
		assert.JSONEq(t, c.want, string(Encode(kept)), c.changed)
	}
	assert.Empty(t, flawIn(t, s, `{"role": 7}`, Request))
}

func TestAConditionRequiresNothingOfTheOtherSide(t *testing.T) {
	t.Parallel()
	for _, rule := range []string{
		"if: {required: [paid]}, then: {required: [receipt, sum]}",
		"if: {required: [free]}, else: {required: [receipt, sum]}",
		"dependentSchemas: {paid: {required: [receipt, sum]}}",
		"dependentRequired: {paid: [receipt, sum]}",
	} {
		s := read(t, "A: {properties: {receipt: {type: string, readOnly: true}}, "+rule+"}")
		assert.Empty(t, flawIn(t, s, `{"paid": true, "sum": 1}`, Request), rule)
		assert.Contains(t, flawIn(t, s, `{"paid": true}`, Request), "sum is required", rule)
		assert.Contains(t, flawIn(t, s, `{"paid": true, "sum": 1}`, Response), "receipt is required", rule)
	}
}
