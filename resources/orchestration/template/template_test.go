package template_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

const (
	head = "ROSTemplateFormatVersion: 2015-09-01\n"

	inJSON = `{
	"ROSTemplateFormatVersion": "2015-09-01",
	"Description": {"zh-cn": "网站", "en": "Site \ud83d\ude00"},
	"Parameters": {"P": {"Type": "Number", "Default": 22.10}},
	"Resources": {
		"A": {"Type": "T", "DependsOn": ["C"], "Properties": {"X": {"Fn::GetAtt": ["B", "Id"]}, "Y": [{"Ref": "P"}, true, null]}},
		"B": {"Type": "T", "Properties": {"Script": "one\ntwo\n", "Zone": "010"}},
		"C": {"Type": "T"}
	},
	"Outputs": {"O": {"Value": {"Ref": "A"}}}
}`
	inYAML = head + `Description: Site 😀
Parameters:
  P: {Type: Number, Default: 22.10}
Resources:
  A:
    Type: T
    DependsOn: C  # a comment
    Properties:
      X: !GetAtt B.Id
      Y: [!Ref P, True, ~]
  B:
    Type: T
    Properties:
      Script: |
        one
        two
      Zone: 010
  C:
    Type: T
    Properties:
Outputs:
  O:
    Value: !Ref A
`
)

// meaning is a template with each reference spelt out.
func meaning(t *testing.T, text string) string {
	t.Helper()
	parsed, err := template.Parse(text)
	require.NoError(t, err)
	arguments, err := parsed.Bind(nil, nil)
	require.NoError(t, err)
	spell := func(r template.Reference) (jsontext.Value, error) { return json.Marshal(r.Name + "/" + r.Attribute) }
	lines := []string{parsed.Description, arguments[0].Text}
	for _, r := range parsed.Resources {
		properties, err := evaluate(r.Path(), r.Properties, spell)
		require.NoError(t, err)
		lines = append(lines, fmt.Sprint(r.Name, r.Needs, properties))
	}
	return strings.Join(lines, "\n")
}

func TestATemplateMeansTheSameHoweverItIsSaved(t *testing.T) {
	const want = "Site 😀\n22.10\n" + `B[] {"Script":"one\ntwo\n","Zone":"010"}` + "\nC[] {}\n" + `A[B C] {"X":"B/Id","Y":["P/",true,null]}`
	for _, clean := range []string{inJSON, inYAML, "---\n" + strings.Replace(inYAML, "B.Id", "[B, Id]", 1) + "...\n"} {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for _, saved := range []string{clean, crlf, "\uFEFF" + clean, "\uFEFF\r\n" + crlf + "\r\n", strings.TrimSpace(clean)} {
			assert.Equal(t, want, meaning(t, saved))
		}
	}
}

func requireRefused(t *testing.T, err error, code refusal.Code, says string) {
	t.Helper()
	var refusal *refusal.Error
	require.ErrorAs(t, err, &refusal, says)
	assert.Equal(t, code, refusal.Code, refusal.Detail)
	assert.Contains(t, refusal.Detail, says)
}

func TestAMistakeIsRefusedByItsCause(t *testing.T) {
	output := func(value string) string { return head + "Outputs: {O: {Value: " + value + "}}" }
	var crowd strings.Builder
	for i := range 201 {
		fmt.Fprintf(&crowd, "\n  R%d: {Type: T}", i)
	}
	for code, cases := range map[refusal.Code]map[string]string{
		template.InvalidParameter: {
			" \n# nothing\n":                     "empty",
			"\xff\xfe{\x00}\x00":                 "not UTF-8",
			"{\x00}\x00":                         "not UTF-8",
			"{\n\"a\": 1,\n}":                    "JSON is not valid at line 3",
			"{\n\"a\": 1,\n\"a\": 2}":            `line 3: the key "a" is there twice`,
			"{\"a\": \n":                         "JSON is not valid",
			`{"a":` + nested(64) + "}":           "64 levels",
			head + "Metadata: " + nested(64):     "64 levels",
			head + "Resources:\n\tA: 1":          `line 3: found character that cannot start any token, in "\tA: 1"`,
			head + "Resources:\nResources:":      `line 3: the key "Resources" is there twice`,
			head + "---\n" + head:                "a second document",
			head + "? [a]\n: b":                  "a key must be plain text",
			"just text":                          "a mapping is expected",
			head + "Resource: {}":                "did you mean Resources?",
			head + "Resources: [A]":              "at Resources, a mapping is expected",
			head + "Resources: {A: {}}":          "at Resources.A, the key Type is required",
			head + "Resources:" + crowd.String(): "there are 201, and the limit is 200",
			head + "Parameters: {P: {Type: String, Noecho: true}}": "did you mean NoEcho",
			head + "Parameters: {P: {Default: 1}}":                 "the key Type is required",
			output("!Ref [A]"):                                     "Ref takes the name",
			output("!GetAtt A"):                                    "a resource and an attribute",
			output("{Ref: A, B: 1}"):                               "the only key",

			head + "Parameters: {A: {Type: String}}\nResources: {A: {Type: T}}": "the same name",
		},
		template.InvalidTemplateVersion: {"{}": `is ""`, "ROSTemplateFormatVersion: 2015-9-1": "2015-9-1"},
		template.InvalidTemplateReference: {
			output("[!Ref Nothing]"):                         `at Outputs.O.Value.0, there is no parameter or resource "Nothing"`,
			output("!GetAtt A.Id"):                           `there is no resource "A"`,
			head + "Resources: {A: {Type: T, DependsOn: B}}": "at Resources.A.DependsOn",
		},
		template.CircularDependency: {
			head + "Resources: {A: {Type: T, DependsOn: A}}":                                        "A -> A",
			head + "Resources: {A: {Type: T, DependsOn: B}, B: {Type: T, Properties: {X: !Ref A}}}": "A -> B -> A",
		},
		template.NotSupported: {
			head + "Metadata: {a: &x [1], b: *x}":        "alias *x at line 2",
			head + "Conditions: {A: true}":               "Conditions",
			head + "Resources: {A: {Type: T, Count: 2}}": "Count",
			head + "Parameters: {P: {Type: Secret}}":     `"Secret"`,
			output("!Max [1, 2]"):                        "Fn::Max",
			output("!Join ['', [!If [A, b, c]]]"):        "Fn::If",
		},
	} {
		for text, says := range cases {
			_, err := template.Parse(text)
			requireRefused(t, err, code, says)
		}
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func bind(t *testing.T, declaration string, given map[string]string) ([]template.Argument, error) {
	t.Helper()
	parsed, err := template.Parse(head + "Parameters: {P: {" + declaration + "}}")
	require.NoError(t, err)
	return parsed.Bind(given, nil)
}

func TestAParameterGetsItsType(t *testing.T) {
	for declaration, want := range map[string]string{
		"Type: String, Default: 12345678901234567890":      `"12345678901234567890"`,
		"Type: String, Default: ''":                        `""`,
		"Type: String, Default: null, MinLength: 3":        "null",
		"Type: Number, Default: '20', AllowedValues: [20]": "20",
		"Type: Boolean, Default: 'True'":                   "true",
		"Type: Json, Default: {Ref: NotEvaluated}":         `{"Ref":"NotEvaluated"}`,
		"Type: Json, Default: '[1, 2]'":                    "[1,2]",
		"Type: CommaDelimitedList, Default: 'a, b'":        `["a","b"]`,
		"Type: CommaDelimitedList, Default: [a, 1]":        `["a","1"]`,
	} {
		arguments, err := bind(t, declaration, nil)
		require.NoError(t, err, declaration)
		assert.Equal(t, want, string(arguments[0].Value))
	}
}

func TestAParameterIsHeldToItsDeclarationWithoutBeingQuoted(t *testing.T) {
	for declaration, says := range map[string]string{
		"Type: Boolean":                       "true or false",
		"Type: String, AllowedValues: [a, b]": "one of a, b",
		"Type: String, MinLength: 6":          "at least 6 characters",
		"Type: String, MaxLength: '4'":        "at most 4 characters",
		"Type: Number, MinValue: 20000":       "at least 20000",
		"Type: Number, MaxValue: 0.5":         "at most 0.5",
	} {
		_, err := bind(t, declaration, map[string]string{"P": "12345"})
		requireRefused(t, err, template.InvalidParameter, says)
		assert.NotContains(t, err.Error(), "12345")
	}
}

// FuzzTemplate checks that any text is refused in ROS's terms, or is a template that a stack can store and
// work through in order.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{inJSON, inYAML, head, head + "Outputs: {O: {Value: !GetAtt [a, ~]}}", "a: &a [*a]", "--- !Ref\n"} {
		f.Add(seed, "1")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		var refusal *refusal.Error
		parsed, err := template.Parse(text)
		if err != nil {
			require.ErrorAs(t, err, &refusal)
			return
		}
		var made []string
		for _, r := range parsed.Resources {
			require.Subset(t, made, r.Needs)
			made = append(made, r.Name)
			_, err := evaluate(r.Path(), r.Properties, func(ref template.Reference) (jsontext.Value, error) {
				require.True(t, parsed.Resource(ref.Name) == nil || slices.Contains(r.Needs, ref.Name))
				return jsontext.Value("0"), nil
			})
			if err != nil { // a function may want something other than a number
				require.ErrorAs(t, err, &refusal)
			}
		}
		arguments, err := parsed.Bind(map[string]string{"P": strings.ToValidUTF8(value, "")}, nil)
		if err != nil {
			require.ErrorAs(t, err, &refusal)
		}
		_, err = json.Marshal(struct {
			Template  *template.Template
			Arguments []template.Argument
		}{parsed, arguments})
		require.NoError(t, err)
	})
}

func evaluate(path string, value jsontext.Value, lookup template.Lookup) (jsontext.Value, error) {
	return (&template.Evaluator{Lookup: lookup}).Evaluate(path, value)
}
