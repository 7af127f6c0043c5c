package idempotency_test

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

func FuzzHeaderKey(f *testing.F) {
	for _, seed := range []string{"k", `"k"`, `"`, `""`, `"a\"b\\"`, `"\"`, `a\b`, "é", "\xff", "a\x00", strings.Repeat("k", 256)} {
		f.Add(seed)
	}
	read := func(value string) (idempotency.Key, error) {
		return idempotency.HeaderKey("Key")(&http.Request{Header: http.Header{"Key": {value}}}, nil)
	}
	legal := func(key string) bool {
		return key != "" && len(key) <= 255 && utf8.ValidString(key) && !strings.ContainsFunc(key, unicode.IsControl)
	}
	f.Fuzz(func(t *testing.T, text string) {
		key, err := read(text)
		require.Equal(t, err == nil, legal(key.Value), "a header gives a legal key or an error, never no key")
		if !strings.HasPrefix(text, `"`) && legal(text) {
			require.Equal(t, text, key.Value)
		}

		key, err = read(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`)
		require.Equal(t, legal(text), err == nil)
		if err == nil {
			require.Equal(t, text, key.Value)
		}
	})
}

// meaning is a JSON text by another decoder and encoder: members sorted, integers as written, and other
// numbers as the float64 that they name.
func meaning(t *testing.T, text []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	plain, err := json.MarshalIndent(plainNumbers(value), "", "\t")
	require.NoError(t, err)
	return plain
}

func plainNumbers(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = plainNumbers(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = plainNumbers(v[name])
		}
	case json.Number:
		number, _ := strconv.ParseFloat(string(v), 64) // out of range, it is infinite
		if number == 0 {
			return 0
		}
		if strings.ContainsAny(string(v), ".eE") {
			return min(max(number, -math.MaxFloat64), math.MaxFloat64)
		}
	}
	return value
}

func FuzzFingerprint(f *testing.F) {
	f.Add([]byte(`{"b":[1,2.50,"\u00e9"],"a":null}`), []byte(`{ "a":null, "b":[1e0,2.5,"é"] }`))
	f.Add([]byte(`9007199254740993`), []byte(`9007199254740992`))
	f.Add([]byte(`{"a":1,"a":2}`), []byte(`{"a":2}`))
	f.Add([]byte(`["\ud800",-0]`), []byte("[\"\xff\",0]"))
	f.Add([]byte(`[1e400,-0.0]`), []byte(`[1e401,0]`))
	digest := func(t *testing.T, contentType string, body []byte) string {
		sent := string(body)
		defer func() { require.Equal(t, sent, string(body), "the handler's body was changed") }()
		return idempotency.Fingerprint(&http.Request{URL: &url.URL{}, Header: http.Header{"Content-Type": {contentType}}}, body)
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		if len(bytes.Trim(a, " \t\r\n\uFEFF")) == 0 || len(bytes.Trim(b, " \t\r\n\uFEFF")) == 0 {
			return // these equal {}
		}
		require.Equal(t, bytes.Equal(a, b), digest(t, "text/plain", a) == digest(t, "text/plain", b))

		same := digest(t, "application/json", a) == digest(t, "application/json", b)
		textA, textB := jsontext.Value(bytes.TrimPrefix(a, []byte("\uFEFF"))), jsontext.Value(bytes.TrimPrefix(b, []byte("\uFEFF")))
		if !textA.IsValid() || !textB.IsValid() {
			require.Equal(t, bytes.Equal(a, b), same, "what is not strict JSON counts as bytes")
			return
		}
		require.Equal(t, bytes.Equal(meaning(t, textA), meaning(t, textB)), same)
		require.Equal(t, digest(t, "application/json", a), digest(t, "application/json", meaning(t, textA)))
	})
}
