package content_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/content"
)

const (
	form      = "application/x-www-form-urlencoded"
	events    = "text/event-stream"
	multipart = "multipart/form-data; boundary=b"
)

func parts(note string) string {
	return "--b\r\nContent-Disposition: form-data; name=\"first\"\r\n\r\nhi\r\n" +
		"--b\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\n" + note + "\r\n--b--\r\n"
}

// leaves also checks that each path leads back to its value.
func leaves(t *testing.T, root *content.Node) string {
	var all []string
	for path, leaf := range root.Leaves() {
		all = append(all, path+"="+leaf.Text())
		assert.Same(t, leaf, root.At(path), path)
	}
	return strings.Join(all, " ")
}

func TestEveryFormatBecomesOneTree(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"", `{"a": [{"id": 1.50}, "é", []], "b.c": null, "d": true}`, "a.0.id=1.5 a.1=é b.c= d=true"},
		{form, "\uFEFF\r\n" + `{"a": 9007199254740993}` + "\r\n", "a=9007199254740993"},
		{"", "\xff\xfe[\x001\x00]\x00", "0=1"},
		{form, "a=1&a=2&b%5Bc%5D=x+y&bad=%zz&flag", "a.0=1 a.1=2 b[c]=x y bad=%zz flag="},
		{"", `<?xml version="1.0" encoding="ISO-8859-1"?><r><i k="v"> x </i><i><id>2</id></i></r>`, "i.0=x i.0.k=v i.1.id=2"},
		{multipart, parts("two\r\nlines"), "first=hi note=two\r\nlines"},
		{events, ": ping\r\n\r\nid: 1\r\ndata: {\"a\":\r\ndata: 1}\r\n\r\ndata: [DONE]\r\n\r\n", "0.a=1 1=[DONE]"},
		{"", " ", ""},
	} {
		root, err := content.Parse(c.contentType, []byte(c.body))

		require.NoError(t, err, c.body)
		assert.Equal(t, c.want, leaves(t, root))
	}
}

func TestABodyThatWasCutShortKeepsItsWholeValues(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"", `{"id": "o", "items": [{"n": 1}, {"note": "cut sho`, "id=o items.0.n=1"},
		{"", `{"id": "o", "amount": 12`, "id=o"},
		{"", `<r><id>o</id><more><n>1</n><note>cut sho`, "id=o more.n=1"},
		{multipart, strings.TrimSuffix(parts("cut short"), "rt\r\n--b--\r\n"), "first=hi"},
		{events, "data: {\"a\": 1}\n\ndata: {\"b\": 2, \"c\": \"cu", "0.a=1 1.b=2"},
		{"", "plain text", ""},
		{"", strings.Repeat("[", 50_000), ""},
	} {
		root, err := content.Parse(c.contentType, []byte(c.body))

		require.Error(t, err, c.body)
		assert.Equal(t, c.want, leaves(t, root))
	}
}

func TestAPathMayBeWrittenAsPeopleWould(t *testing.T) {
	assert.Equal(t, "k", content.ParseQuery("meta[once]=k").At("meta.once").Text())
	root, _ := content.Parse("", []byte("<r><item><id>1</id></item><item><id>2</id></item></r>"))
	assert.Equal(t, "1", root.At("item.id").Text())
	assert.Nil(t, root.At("item.2.id").At("more"))
}

func TestOneValueChangesAndNoOtherByte(t *testing.T) {
	for _, c := range []struct{ contentType, body, path, value, want string }{
		{"", "\uFEFF" + `{ "n": 1.50,  "s": "a" }`, "s", `"b"`, "\uFEFF" + `{ "n": 1.50,  "s": "\"b\"" }`},
		{"", ` [1.50, 2] `, "0", "7", ` [7, 2] `},
		{form, "a=1&&b=x+y&c=3", "b", "&", "a=1&&b=%26&c=3"},
		{"", "<r><a>1</a><b><![CDATA[x]]></b></r>", "b", "<", "<r><a>1</a><b>&lt;</b></r>"},
		{multipart, parts("hi"), "note", "other", parts("other")},
		{events, "data: {\"a\": 1}\n\n", "0.a", "2", "data: {\"a\": 1}\n\n"},
	} {
		root, err := content.Parse(c.contentType, []byte(c.body))

		require.NoError(t, err)
		assert.Equal(t, c.want, string(root.At(c.path).Replace([]byte(c.body), c.value)))
	}
}

func TestABodyPastALimitHasADigest(t *testing.T) {
	for _, body := range []string{"a=" + strings.Repeat("x", content.MaxParsed), "[" + strings.Repeat("1,", 200_000) + "1]"} {
		_, one := content.Read(form, strings.NewReader(body+"1"))
		_, other := content.Read(form, strings.NewReader(body+"2"))
		assert.NotEqual(t, one, other)
	}
}

func TestAValueThatIsKeptDoesNotKeepItsBody(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	padding := strings.Repeat("x", 900_000)
	for contentType, body := range map[string]string{
		form:               "note=k&more=" + padding,
		"application/json": `{"note": "k", "more": "` + padding + `"}`,
		"text/xml":         "<r><note>k</note><more>" + padding + "</more></r>",
	} {
		before := heap()
		var kept []string
		for range 10 {
			root, _ := content.Read(contentType, strings.NewReader(body))
			kept = append(kept, root.Child("note").Name, root.Child("note").Value)
		}
		assert.Less(t, heap()-before, 2*len(padding), contentType)
		assert.Equal(t, "k", kept[1])
	}
}
