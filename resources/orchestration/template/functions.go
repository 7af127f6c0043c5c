package template

import "github.com/go-json-experiment/json/jsontext"

// A function is given its argument, which has been evaluated.
type function struct {
	// takes describes the argument, for the message about a wrong one.
	takes string
	apply func(c *call, argument jsontext.Value) jsontext.Value
}

// functions are all but Ref, Fn::GetAtt and Fn::Sub, which name parameters and resources.
var functions = map[string]function{
	"Fn::Str":          {"a number or a text", str},
	"Fn::Base64Encode": {"a text", base64Encode},
	"Fn::Base64Decode": {"the Base64 form of a UTF-8 text", base64Decode},
	"Fn::Join":         {"a delimiter and a list of texts, as ['-', [a, b]]", join},
	"Fn::Split":        {"a delimiter that is not empty and a text, as [',', 'a,b']", split},
	"Fn::Replace": {
		"a mapping of up to 200 texts to their replacements and a text, as [{old: new}, 'the old one']", replace,
	},
	"Fn::GetJsonValue": {`a key and a JSON object as text, as [a, '{"a": 1}']`, getJSONValue},

	"Fn::Select":         {"an index or start:stop:step and a list, or a key and a mapping, and may take a default, as [0, [a, b]]", selectItem},
	"Fn::GetAZs":         {"a region, or '' for the stack's", getAZs},
	"Fn::Index":          {"an item and a list, as [b, [a, b]]", index},
	"Fn::Length":         {"a text, a list or a mapping", length},
	"Fn::ListMerge":      {"a list of lists, as [[a], [b, c]]", listMerge},
	"Fn::SelectMapList":  {"a key and a list of mappings, as [a, [{a: 1}, {a: 2}]]", selectMapList},
	"Fn::MergeMapToList": {"a list of mappings whose values are lists, as [{a: [1, 2]}, {b: [3]}]", mergeMapToList},
}
