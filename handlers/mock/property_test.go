package mock_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A kind is a drawn schema, and what draws the values that fit it. The two are written side by side, so the test
// takes nothing from the mock's own reading of a schema.
type kind struct {
	schema schema.Members
	values *rapid.Generator[any]
}

var texts = rapid.OneOf(
	rapid.SampledFrom([]string{"", "7", "true", "null", "a/b", " tea ", "2020-01-02T03:04:05Z", `{"a":1}`, "<é>\n"}),
	rapid.StringN(0, 8, -1))

func number(text string) any { return json.Number(text) }

var scalars = []kind{
	{schema.Members{"type": "string"}, texts.AsAny()},
	{schema.Members{"type": "integer"}, rapid.Map(rapid.Int64(), schema.Int).AsAny()},
	{schema.Members{"type": "number"}, rapid.Map(rapid.SampledFrom([]string{"0", "-1.5", "0.1", "1e21", "2.50"}), number)},
	{schema.Members{"type": "boolean"}, rapid.Bool().AsAny()},
	{schema.Members{"enum": []any{"pending", "active", "ACTIVE"}}, rapid.SampledFrom([]any{"pending", "active", "ACTIVE"})},
	{schema.Members{"type": "string", "format": "date-time"}, rapid.Just[any]("2001-02-03T04:05:06.5+07:00")},
}

// memberNames has those that mean something to the mock, and two that differ only in their spelling.
var memberNames = strings.Fields(`name title status state type kind data items value error errors url version count
	created_at updated_at metadata target user_name userName password deleted success next`)

func drawKind(t *rapid.T, depth int) kind {
	const list, object, dictionary, choice, anything = 0, 1, 2, 3, 4
	shape := rapid.IntRange(0, 9).Draw(t, "shape")
	k := rapid.SampledFrom(scalars).Draw(t, "scalar")
	switch {
	case depth == 0:
	case shape == list:
		item := drawKind(t, depth-1)
		k = kind{schema.Members{"type": "array", "items": item.schema}, rapid.SliceOfN(item.values, 0, 3).AsAny()}
	case shape == object:
		k = drawObject(t, depth-1, nil)
	case shape == dictionary:
		entry := drawKind(t, depth-1)
		entries := rapid.MapOfN(rapid.SampledFrom([]string{"a", "A", "a_b", "ab", "id"}), entry.values, 0, 3)
		k = kind{schema.Members{"type": "object", "additionalProperties": entry.schema}, entries.AsAny()}
	case shape == choice:
		other := drawKind(t, depth-1)
		k = kind{schema.Members{"anyOf": []any{k.schema, other.schema}}, rapid.OneOf(k.values, other.values)}
	case shape == anything:
		k = kind{schema.Members{}, drawKind(t, depth-1).values}
	}
	return drawAnnotation(t, k)
}

func drawAnnotation(t *rapid.T, k kind) kind {
	k.schema = maps.Clone(k.schema)
	switch annotation := rapid.SampledFrom([]string{"", "", "default", "example", "null"}).Draw(t, "annotation"); annotation {
	case "default", "example":
		k.schema[annotation] = k.values.Draw(t, annotation)
	case "null":
		k.schema = schema.Members{"anyOf": []any{k.schema, schema.Members{"type": "null"}}}
		k.values = rapid.OneOf(k.values, rapid.Custom(func(t *rapid.T) any {
			rapid.Bool().Draw(t, "null")
			return nil
		}))
	}
	return k
}

// drawObject adds members of its own to those that are given, which the values lack.
func drawObject(t *rapid.T, depth int, given schema.Members) kind {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom(memberNames), 2, 5, rapid.ID).Draw(t, "names")
	required := names[:rapid.IntRange(0, len(names)).Draw(t, "required")]
	kinds := map[string]kind{}
	properties := schema.Members{}
	maps.Copy(properties, given)
	for _, name := range names {
		kinds[name] = drawKind(t, depth)
		properties[name] = kinds[name].schema
	}
	values := rapid.Custom(func(t *rapid.T) any {
		members := schema.Members{}
		for _, name := range names {
			if rapid.Bool().Draw(t, "sent") || slices.Contains(required, name) {
				members[name] = kinds[name].values.Draw(t, name)
			}
		}
		return members
	})
	return kind{schema.Members{"type": "object", "properties": properties, "required": required}, values}
}

// An api is a drawn way to serve one collection.
type api struct {
	word                    string
	item                    kind
	idType                  string
	isTyped, isNested       bool
	clientPicks, hasEndings bool
	// envelope is the member that has an object, or a list. It may be empty.
	envelope string
}

func drawAPI(t *rapid.T) api {
	a := api{
		word:     rapid.SampledFrom([]string{"pets", "search-indexes", "list-items", "categories", "jobs"}).Draw(t, "word"),
		idType:   rapid.SampledFrom([]string{"string", "integer"}).Draw(t, "id"),
		isTyped:  rapid.IntRange(0, 3).Draw(t, "typed") > 0,
		isNested: rapid.Bool().Draw(t, "nested"), clientPicks: rapid.Bool().Draw(t, "picks"),
	}
	id := schema.Members{"id": schema.Members{"type": a.idType, "readOnly": !a.clientPicks}}
	if a.isTyped {
		a.envelope = rapid.SampledFrom([]string{"", "result"}).Draw(t, "envelope")
		a.hasEndings = rapid.Bool().Draw(t, "endings")
	} else if !a.clientPicks {
		id = nil
	}
	a.item = drawObject(t, 2, id)
	return a
}

func (a api) list(parent string) string {
	if a.isNested {
		return "/owners/" + parent + "/" + a.word
	}
	return "/" + a.word
}

// ending follows the path of a read.
func (a api) ending() string { return map[bool]string{true: "/json"}[a.hasEndings] }

func (a api) spec() string {
	content := func(s string) string { return `{"content": {"application/json": {"schema": ` + s + `}}}` }
	response := func(s string) string {
		if !a.isTyped {
			s = "{}"
		} else if a.envelope != "" {
			s = fmt.Sprintf(`{"properties": {%q: %s}}`, a.envelope, s)
		}
		return `"responses": {"200": ` + content(s) + `}`
	}
	const item = `{"$ref": "#/components/schemas/Item"}`
	id := `"parameters": [{"name": "id", "in": "path", "schema": {"type": "` + a.idType + `"}}], `
	write := `"requestBody": ` + content(item) + ", " + response(item)
	methods := map[string][]string{}
	add := func(path, method, operation string) {
		methods[path] = append(methods[path], fmt.Sprintf("%q: {%s}", method, operation))
	}
	list := a.list("{owner}")
	add(list, "post", write)
	add(list+a.ending(), "get", response(`{"type": "array", "items": `+item+`}`))
	add(list+"/{id}"+a.ending(), "get", id+response(item))
	add(list+"/{id}", "put", id+write)
	add(list+"/{id}", "delete", id+response(item))
	if a.isNested {
		add("/"+a.word, "get", response(`{"type": "array", "items": `+item+`}`))
	}
	var paths []string
	for _, path := range slices.Sorted(maps.Keys(methods)) {
		paths = append(paths, fmt.Sprintf("%q: {%s}", path, strings.Join(methods[path], ", ")))
	}
	const document = `{"openapi": "3.1.0", "paths": {%s}, "components": {"schemas": {"Item": %s}}}`
	return fmt.Sprintf(document, strings.Join(paths, ", "), schema.Encode(a.item.schema))
}

// requireKept requires all that was sent to be in what is shown. The mock may have added members, at any depth.
func requireKept(t *rapid.T, sent, shown any, at string) {
	switch sent := sent.(type) {
	case schema.Members:
		require.IsType(t, sent, shown, at)
		for name, value := range sent {
			require.Contains(t, shown, name, at)
			requireKept(t, value, schema.AsObject(shown)[name], at+"."+name)
		}
	case []any:
		require.IsType(t, sent, shown, at)
		require.Len(t, shown, len(sent), at)
		for i, value := range sent {
			requireKept(t, value, schema.AsList(shown)[i], fmt.Sprint(at, ".", i))
		}
	default:
		require.Equal(t, sent, shown, at)
	}
}

func TestWhatIsSentReadsBackAndIsListed(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		a := drawAPI(t)
		t.Log(a.spec())
		server := start(t, dir, a.spec())
		defer server.Close()
		c := client{t, server.APIURL()}
		list := a.list("1")
		requireListed := func(objects ...any) {
			for _, path := range []string{list + a.ending(), "/" + a.word + map[bool]string{false: a.ending()}[a.isNested]} {
				requireKept(t, append([]any{}, objects...), c.get(path).value(a.envelope), path)
			}
		}

		sent := schema.AsObject(a.item.values.Draw(t, "create"))
		picksID := a.clientPicks && rapid.Bool().Draw(t, "sends id")
		if picksID {
			sent["id"] = map[string]any{"string": "a b/c", "integer": schema.Int(7)}[a.idType]
		}
		first := c.do(200, "POST "+list, string(schema.Encode(sent))).value(a.envelope)
		second := c.do(200, "POST "+list, string(schema.Encode(sent))).value(a.envelope)
		maps.DeleteFunc(sent, func(name string, value any) bool { // an empty status is left to the server
			return (name == "status" || name == "state") && (value == nil || value == "")
		})
		requireKept(t, sent, first, "the create")
		id := schema.AsObject(first)["id"]
		require.IsType(t, map[string]any{"string": "", "integer": schema.Int(0)}[a.idType], id)
		require.Equal(t, picksID, id == schema.AsObject(second)["id"], "one object, or two")
		others := []any{sent}
		if picksID {
			others = nil
			delete(sent, "updated_at") // the second create was an update
		}
		item := list + "/" + url.PathEscape(schema.Text(id))
		requireKept(t, sent, c.get(item+a.ending()).value(a.envelope), "the get")
		requireListed(append(others, sent)...)
		if a.isNested {
			require.Equal(t, []any{}, c.get(a.list("2")+a.ending()).value(a.envelope))
		}

		changed := schema.AsObject(a.item.values.Draw(t, "update"))
		before := schema.AsObject(c.get(item + a.ending()).value(a.envelope))
		c.do(200, "PUT "+item, string(schema.Encode(changed)))
		if reflect.DeepEqual(changed["updated_at"], before["updated_at"]) { // a client that sends back what it has read
			delete(changed, "updated_at")
		}
		requireKept(t, changed, c.get(item+a.ending()).value(a.envelope), "the update")

		c.do(200, "DELETE "+item, "")
		c.do(404, "GET "+item+a.ending(), "")
		requireListed(others...)
	})
}
