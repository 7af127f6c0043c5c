package spec_test

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/internal/refusal"
)

//go:embed testdata/boxes.yaml
var boxes string

func load(t testing.TB) *spec.Document {
	document, err := spec.Load([]byte(boxes))
	require.NoError(t, err)
	return document
}

// validate takes a request line such as "POST /boxes", and returns the body for the binder or the refusal.
func validate(t *testing.T, document *spec.Document, line, contentType, body string) (string, *refusal.Error) {
	t.Helper()
	method, target, _ := strings.Cut(line, " ")
	path, query, _ := strings.Cut(target, "?")
	r := httptest.NewRequest(method, path, nil)
	r.URL.RawQuery = query
	r.Header.Set("Content-Type", cmp.Or(contentType, "application/json"))
	match, err := document.Match(r, http.Header{})
	var canonical []byte
	if err == nil {
		sent := []byte(body)
		canonical, err = match.Validate(r, sent)
		require.Equal(t, body, string(sent), "the body was changed in place")
	}
	if err == nil {
		return string(canonical), nil
	}
	var refused *refusal.Error
	require.ErrorAs(t, err, &refused)
	return "", refused
}

func TestValidRequestGivesItsBodyInCanonicalFormWithoutDefaults(t *testing.T) {
	document := load(t)
	for _, c := range []struct{ line, contentType, body, want string }{
		{"POST /boxes/", "", "{\r\n \"size\": 1.0e1, \"name\": \"\\u00e9\"\r\n}", `{"name":"é","size":10}`},
		{"POST /boxes", "Application/JSON; charset", `{"name":"日本語日本語日本","size":1}`, `{"name":"日本語日本語日本","size":1}`},
		{"POST /boxes", "", `{"items":[{"count":9007199254740993}],"name":"a","size":1}`, `{"items":[{"count":9007199254740993}],"name":"a","size":1}`},
		{"POST /boxes/1/grow", "text/plain", " \n", `{}`},
		{"HEAD /boxes?room=&limit=100&open=true&size=1&size=2&unknown=1", "", "", ""},
	} {
		canonical, refused := validate(t, document, c.line, c.contentType, c.body)
		assert.Nil(t, refused, c.line)
		assert.Equal(t, c.want, canonical)
	}
}

func TestEveryWrongFieldIsNamedAtOnce(t *testing.T) {
	document := load(t)
	for _, c := range []struct {
		line, body string
		want       []string
	}{
		{"POST /boxes", `{}`, []string{"name: is required", "size: is required"}},
		{"POST /boxes", `[]`, []string{"body: value must be an object"}},
		{"POST /boxes", `null`, []string{"body: cannot be null"}},
		{"POST /boxes", `{"name":null,"size":"1"}`, []string{"name: cannot be null", "size: value must be an integer"}},
		{"POST /boxes", `{"name":"","size":101,"color":"green"}`, []string{
			"name: minimum string length is 1", "size: number must be at most 100",
			`color: value is not one of the allowed values ["red","blue"]`,
		}},
		{"POST /boxes", `{"name":"a","size":1,"SIZE":-5,"items":[{},{"count":1.5,"a\"b":1}]}`, []string{
			"SIZE: is not a known field; the fields are color, items, name, size",
			"items.1.count: value must be an integer", `items.1.a"b: is not a known field; the fields are count`,
		}},
		{"PATCH /boxes/1", `{"size":2,"color":"red","weight":1}`, []string{
			"size: cannot be patched; use growBox (POST /boxes/{id}/grow)", "color: is immutable",
			"weight: is not a known field; the fields are name",
		}},
		{"POST /boxes/1/grow", `{"by":1}`, []string{"by: is not a known field; this operation takes none"}},
		{"GET /boxes?limit=0&open=maybe&size=1&size=big", "", []string{
			"room: is required", "limit: number must be at least 1", "open: value must be a boolean", "size: value must be an integer",
		}},
		{"GET /boxes?room=a&room=b", "", []string{"room: may be given only once"}},
	} {
		_, refused := validate(t, document, c.line, "", c.body)
		require.NotNil(t, refused, c.body)
		assert.Equal(t, refusal.ValidationFailed, refused.Code)
		var got []string
		for _, field := range refused.Fields {
			got = append(got, field.Field+": "+field.Message)
		}
		assert.ElementsMatch(t, c.want, got)
	}
}

func TestUnreadableRequestIsRefusedWithItsCause(t *testing.T) {
	document := load(t)
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, c := range []struct {
		line, contentType, body string
		code                    refusal.Code
		want                    string
	}{
		{"POST /boxes", "", "", refusal.BadRequest, "The body is empty"},
		{"POST /boxes", "", "{\n\"name\": \"a\",\n\"size\": one}", refusal.BadRequest, "not valid JSON on line 3, at /size"},
		{"POST /boxes", "", `{"name":"a"`, refusal.BadRequest, "unexpected EOF"},
		{"POST /boxes", "", `{} {}`, refusal.BadRequest, "after top-level value"},
		{"POST /boxes", "", `{"size":1,"size":2}`, refusal.BadRequest, "at /size: duplicate"},
		{"POST /boxes", "", "{\"name\":\"caf\xe9\"}", refusal.BadRequest, "invalid UTF-8"},
		{"POST /boxes", "", `{"size":1e999}`, refusal.BadRequest, "The number at /size is out of range"},
		{"POST /boxes", "", nested(64), refusal.ValidationFailed, "must be an object"},
		{"POST /boxes", "", nested(65), refusal.BadRequest, "limit of 64 levels"},
		{"POST /boxes", "application/x-www-form-urlencoded", `{}`, refusal.UnsupportedMediaType, "Content-Type: application/json"},
		{"GET /boxes?room=%zz", "", "", refusal.BadRequest, "The query is malformed"},
		{"GET /crates", "", "", refusal.NotFound, `no route "/crates"`},
		{"DELETE /boxes", "", "", refusal.MethodNotAllowed, "takes GET, HEAD, POST, not DELETE"},
	} {
		_, refused := validate(t, document, c.line, c.contentType, c.body)
		require.NotNil(t, refused, c.want)
		assert.Equal(t, c.code, refused.Code, refused.Detail)
		assert.Contains(t, refused.Detail, c.want)
	}
}

func TestRefusalStaysSmallHoweverMuchIsWrong(t *testing.T) {
	members := make([]string, 1000)
	for i := range members {
		members[i] = fmt.Sprintf(`"%d%s":1`, i, strings.Repeat("x", 500))
	}
	_, refused := validate(t, load(t), "POST /boxes", "", "{"+strings.Join(members, ",")+"}")
	assert.Len(t, refused.Fields, 100)
	assert.Less(t, len(refused.Detail), 20_000)
}

// FuzzValidate checks that what passes binds, as the generated server binds it, to a value within the schema.
func FuzzValidate(f *testing.F) {
	for _, seed := range []string{
		`{"name":"a","size":1.0,"color":"red","items":[{"count":2}]}`, `{"name":"a","size":1,"SIZE":-5}`, `{"a":1,"a":2}`, "[\"\xff",
		`{"name":"a","size":0.99999999999999999999}`, `{"name":"a","size":1,"items":[{"count":1e18}]}`,
		`{"name":"a","size":1,"items":[{"count":1e30}]}`, `{"name":"a","size":1,"items":[{"count":9223372036854775808}]}`,
	} {
		f.Add(seed, "room=a&limit=1")
	}
	document := load(f)
	f.Fuzz(func(t *testing.T, body, query string) {
		_, badQuery := validate(t, document, "GET /boxes?"+query, "", "")
		canonical, badBody := validate(t, document, "POST /boxes", "", body)
		for _, refused := range []*refusal.Error{badQuery, badBody} {
			if refused != nil {
				require.Contains(t, []refusal.Code{refusal.BadRequest, refusal.ValidationFailed}, refused.Code)
				require.Equal(t, refused.Code == refusal.ValidationFailed, len(refused.Fields) > 0)
				require.True(t, utf8.ValidString(refused.Detail), "%q", refused.Detail)
			}
		}
		if badBody != nil {
			return
		}
		var box struct {
			Name, Color string
			Size        int
			Items       []struct{ Count int64 }
		}
		binder := json.NewDecoder(strings.NewReader(canonical))
		binder.DisallowUnknownFields()
		require.NoError(t, binder.Decode(&box))
		require.True(t, box.Size >= 1 && box.Size <= 100 && box.Name != "" && utf8.RuneCountInString(box.Name) <= 8, "%+v", box)
		require.Contains(t, []string{"", "red", "blue"}, box.Color)

		again, refused := validate(t, document, "POST /boxes", "", canonical)
		require.Nil(t, refused)
		require.Equal(t, canonical, again)
	})
}
