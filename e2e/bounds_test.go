package e2e_test

import (
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/handlers/grem"
	"github.com/onceplane/onceplane/handlers/ros"
)

// The validator compares numbers as float64, so an integer without bounds of its own would let 2^63 through.
func TestEveryIntegerOfARequestHasBounds(t *testing.T) {
	t.Parallel()
	contracts := []*rig.Contract{rig.Cloud(), rig.Admin()}
	for _, text := range []string{azure.Spec(), grem.Spec(), ros.Spec()} {
		contracts = append(contracts, rig.MustLoad([]byte(text)))
	}
	for _, contract := range contracts {
		for _, item := range contract.Spec.Paths.Map() {
			for _, op := range item.Operations() {
				for _, parameter := range op.Parameters {
					assertBounded(t, op.OperationID+"?"+parameter.Value.Name, parameter.Value.Schema)
				}
				if op.RequestBody == nil {
					continue
				}
				for _, content := range op.RequestBody.Value.Content {
					assertBounded(t, op.OperationID, content.Schema)
				}
			}
		}
	}
}

func assertBounded(t *testing.T, where string, ref *openapi3.SchemaRef) {
	if ref == nil {
		return
	}
	s := ref.Value
	if s.Type.Is(openapi3.TypeInteger) && s.Enum == nil {
		assert.True(t, s.Min != nil && s.Max != nil && *s.Max <= 1<<53, "%s needs a minimum, and a maximum of at most 2^53", where)
	}
	for name, property := range s.Properties {
		assertBounded(t, where+"."+name, property)
	}
	for _, part := range slices.Concat(s.AllOf, s.OneOf, s.AnyOf, openapi3.SchemaRefs{s.Items, s.AdditionalProperties.Schema}) {
		assertBounded(t, where, part)
	}
}
