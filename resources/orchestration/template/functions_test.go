package template_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

const surroundings = head + `
Parameters: {Name: {Type: String}, Zones: {Type: Json}, Port: {Type: Number}, Large: {Type: String}}
Resources: {Vpc: {Type: T}}
Outputs: {O: {Value: %s}}`

// computed is the JSON of an output's value.
func computed(value string) (string, error) {
	parsed, err := template.Parse(fmt.Sprintf(surroundings, value))
	if err != nil {
		return "", err
	}
	result, err := evaluate(parsed.Outputs[0].Path(), parsed.Outputs[0].Value, func(r template.Reference) (jsontext.Value, error) {
		return jsontext.Value(map[string]string{
			"Name": `"${Port}"`, "Zones": `["a","b"]`, "Port": `80`, "Vpc": `"vpc-1"`, "VpcVpcName": `"main"`,
			"Large": `"` + strings.Repeat("x", 100_000) + `"`, template.NoValue: `null`, template.Region: `"cn-hangzhou"`,
		}[r.Name+r.Attribute]), nil
	})
	return string(result), err
}

func TestEachFunctionGivesItsValue(t *testing.T) {
	for _, c := range [][2]string{
		{`{Fn::Str: 12.50}`, `"12.50"`},
		{`!Base64Encode 网 up`, `"572RIHVw"`},
		{`!Base64Decode 572RIHVw`, `"网 up"`},
		{`!Join ['-', [web, !Ref Port, !GetAtt Vpc.VpcName]]`, `"web-80-main"`},
		{`!Join [',', !Ref Zones]`, `"a,b"`},
		{`!Join [',', [a, !Ref 'ALIYUN::NoValue', b]]`, `"a,,b"`},
		{`!Join [',', []]`, `""`},
		{`!Split [';', 'a; b;']`, `["a"," b",""]`},
		{`!Replace [{$a: 1, $ab: !Ref Vpc}, '$ab $a $c']`, `"vpc-1 1 $c"`},
		{`!GetJsonValue [a, '{"a": [1, 2]}']`, `[1,2]`},
		{`!GetJsonValue [b, '{"a": 1}']`, `""`},

		{`!Sub '${Vpc}:${Port} ${Vpc.VpcName} ${ ALIYUN::Region } ${Zones}'`, `"vpc-1:80 main cn-hangzhou [\"a\",\"b\"]"`},
		{`!Sub '${!HOME} $PATH ${ {'`, `"${HOME} $PATH ${ {"`},
		{`!Sub '${Name}'`, `"${Port}"`},
		{`!Sub ['${Port}/${n}', {Port: 22, n: !Length [a]}]`, `"22/1"`},
		{`!Sub [!Join ['', ['${Port}', '!']]]`, `"80!"`},

		{`!Select [1, !Ref Zones]`, `"b"`},
		{`!Select ['-1', [a, b, c]]`, `"c"`},
		{`!Select [2, [a, b]]`, `""`},
		{`!Select [-3, [a, b], none]`, `"none"`},
		{`!Select [k, {k: [1]}]`, `[1]`},
		{`!Select [j, {k: 1}]`, `""`},
		{`!Select [0, !Ref 'ALIYUN::NoValue']`, `""`},
		{`!Select ['1:3', [a, b, c, d]]`, `["b","c"]`},
		{`!Select ['::3', [a, b, c, d]]`, `["a","d"]`},
		{`!Select ['-2:', [a, b, c, d]]`, `["c","d"]`},
		{`!Select ['9:0:-2', [a, b, c, d]]`, `["d","b"]`},
		{`!Select ['::-1', [a, b]]`, `["b","a"]`},
		{`!Select ['7:9', [a, b]]`, `[]`},
		{`!Select ['-9::-1', []]`, `[]`},
		{`!GetAZs cn-beijing`, `["cn-beijing-a","cn-beijing-b","cn-beijing-c"]`},
		{`!Select [0, !GetAZs '']`, `"cn-hangzhou-a"`},
		{`!Index [b, !Ref Zones]`, `1`},
		{`!Index ["\u0063", [a, b]]`, `null`},
		{`!Length 网站`, `2`},
		{`!Length {a: 1}`, `1`},
		{`!ListMerge [[z], !Ref 'ALIYUN::NoValue', !Ref Zones]`, `["z","a","b"]`},
		{`!SelectMapList [a, [{a: 1}, {b: 2}, {a: 3}]]`, `[1,3]`},
		{`!MergeMapToList [{zone: !Ref Zones}, {port: [80]}]`, `[{"port":80,"zone":"a"},{"port":80,"zone":"b"}]`},
	} {
		got, err := computed(c[0])
		if assert.NoError(t, err, c[0]) {
			assert.Equal(t, c[1], got, c[0])
		}
	}
}

func TestAWrongCallIsRefusedWithItsUsage(t *testing.T) {
	for _, value := range []string{
		`!Str [1]`, `!Base64Decode '***'`, `!Base64Decode /w==`, `!Join [a]`, `!Join ['', [[a]]]`, `!Join ['', !Ref Port]`,
		`!Split ['', a]`, `!Replace [{'': a}, b]`, `!Replace [a, b]`, `!GetJsonValue [a, '{']`, `!GetJsonValue [a, '[]']`,
		`!Sub [a, b, c]`, `!Sub [a, b]`, `!Sub {a: b}`, `!Select [0]`, `!Select [x, [a]]`, `!Select ['::0', [a]]`, `!Select ['1:2:3:4', [a]]`,
		`!Select [0, text]`, `!Index [a]`, `!Index [a, b]`, `!Length {Ref: Port}`, `!ListMerge [a]`, `!SelectMapList [a, [b]]`,
		`!MergeMapToList [{a: b}]`,
	} {
		_, err := computed(value)
		name, _, _ := strings.Cut(value[1:], " ")
		requireRefused(t, err, template.InvalidParameter, "at Outputs.O.Value, Fn::"+name+" takes ")
	}
	_, err := computed(`!Sub 'echo ${HOME}'`)
	requireRefused(t, err, template.InvalidTemplateReference, `"HOME"`)
	_, err = computed(`!Sub [!Ref Name, {}]`)
	requireRefused(t, err, template.NotSupported, "write it in the text")
}

func TestAReferenceWithinAFunctionIsANeed(t *testing.T) {
	parsed, err := template.Parse(head + `Resources:
  A: {Type: T, Properties: {X: !Sub ['${B.Id} ${c} ${E} ${!F}', {c: !Select [0, !Split [',', !Ref C]], E: 1}], Y: !Join ['', [!Sub '${D}']]}}
  B: {Type: T}
  C: {Type: T}
  D: {Type: T}
  E: {Type: T}
  F: {Type: T}`)
	require.NoError(t, err)
	assert.Equal(t, []string{"B", "C", "D"}, parsed.Resource("A").Needs)
}

func TestFunctionsCannotMultiplyATextPastTheLimit(t *testing.T) {
	many := "[" + strings.Repeat("a,", 100_000) + "]"
	doubling := "x"
	for range 21 {
		doubling = "!Replace [{x: xx}, " + doubling + "]"
	}
	for _, value := range []string{
		doubling,
		`!Join [!Ref Large, ` + many + `]`,
		`!Replace [{x: !Ref Large}, !Ref Large]`,
		`!Sub ['` + strings.Repeat("${a}", 100_000) + `', {a: !Ref Large}]`,
		`!MergeMapToList [{a: [!Ref Large]}, {b: ` + many + `}]`,
		`[` + strings.Repeat(`!Str {Ref: Large},`, 11) + `]`,
	} {
		_, err := computed(value)
		requireRefused(t, err, template.InvalidParameter, "the limit of 1 MiB")
	}
}

func TestAnEmptySectionThatIsNotServedIsPassedOver(t *testing.T) {
	_, err := template.Parse(head + "Conditions: {}\nMappings: {}\nTransform: []")
	assert.NoError(t, err)
}

func FuzzFunctions(f *testing.F) {
	for _, seed := range []string{`!Select ['9:0:-2', !Ref Zones]`, `!Sub ['${a}${Vpc.VpcName}', {a: !Index [1, [1]]}]`, `!Replace [{a: b}, !Join [a, !Split [b, abc]]]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		parsed, err := template.Parse(fmt.Sprintf(surroundings, value))
		for i := 0; err == nil && i < len(parsed.Outputs); i++ {
			var result jsontext.Value
			result, err = evaluate("", parsed.Outputs[i].Value, func(template.Reference) (jsontext.Value, error) { return jsontext.Value(`["a"]`), nil })
			require.True(t, err != nil || result.IsValid())
		}
		if err != nil {
			require.ErrorAs(t, err, new(*refusal.Error))
		}
	})
}
