package config

import (
	"encoding"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/userapi"
)

// SchemaPath is that of the JSON Schema which ships with the manual.
const SchemaPath = "../../docs/onceplane.schema.json"

var update = flag.Bool("update", false, "write the JSON Schema anew")

func TestTheShippedSchemaHasTheKeysOfTheCode(t *testing.T) {
	root := mappingSchema(topKeys())
	root.Schema = "http://json-schema.org/draft-07/schema#"
	root.Description = "The settings of onceplane check and onceplane probe."
	var wanted strings.Builder
	encoder := json.NewEncoder(&wanted)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	require.NoError(t, encoder.Encode(root))
	if *update {
		require.NoError(t, os.WriteFile(SchemaPath, []byte(wanted.String()), 0o644))
	}
	shipped, err := os.ReadFile(SchemaPath)
	require.NoError(t, err)
	assert.JSONEq(t, wanted.String(), string(shipped), "refresh it with: go test ./lab/config -update")
}

type schema struct {
	Schema      string             `json:"$schema,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        any                `json:"type,omitempty"` // a name, or a list of names
	Pattern     string             `json:"pattern,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	ByPattern   map[string]bool    `json:"patternProperties,omitempty"`
	Names       *schema            `json:"propertyNames,omitempty"`
	Others      any                `json:"additionalProperties,omitempty"` // a schema, or false
	Items       *schema            `json:"items,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
}

// helpText fills in what kong would, for a file that serves both commands.
var helpText = strings.NewReplacer("$$", "$", "${scenario}", "scenario, experiment", "${ignorable}", "rule, outcome or experiment")

func mappingSchema(keys []key) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}, ByPattern: map[string]bool{"^x-": true}, Others: false}
	for _, k := range keys {
		s.Properties[k.name] = valueSchema(k)
		s.Properties[k.name].Description = helpText.Replace(k.Tag.Get("help"))
		if k.isRequired() {
			s.Required = append(s.Required, k.name)
		}
	}
	return s
}

func valueSchema(k key) *schema {
	text := &schema{Type: []string{"string", "number", "boolean"}}
	switch {
	case k.Type == reflect.TypeFor[[]userapi.Description]():
		return &schema{Type: "object", Names: &schema{Pattern: apiName.String()}, Others: mappingSchema(apiKeys())}
	case k.Type == reflect.TypeFor[time.Duration]():
		return &schema{Type: []string{"string", "integer"}, Pattern: `^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$`}
	case k.Type.Kind() == reflect.String, reflect.PointerTo(k.Type).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return &schema{Type: "string"}
	case k.Type.Kind() == reflect.Bool:
		return &schema{Type: "boolean"}
	case k.Type.Kind() == reflect.Struct:
		return mappingSchema(keysOf(k.Type))
	case k.Type.Kind() != reflect.Slice:
		return &schema{Type: "integer"}
	case k.Type.Elem().Kind() == reflect.Struct:
		return oneOrList(mappingSchema(keysOf(k.Type.Elem())))
	case k.pairSign() != "":
		return oneOrList(&schema{Type: []string{"object", "string"}, Others: text})
	case k.name == commandKey:
		return oneOrList(text)
	}
	return &schema{Type: []string{"array", "string"}, Items: &schema{Type: "string"}}
}

func oneOrList(item *schema) *schema {
	return &schema{AnyOf: []*schema{{Type: "array", Items: item}, item}}
}
