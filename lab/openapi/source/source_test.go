package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// load takes what follows the version in spec.yaml, and then the names and texts of other files.
func load(t *testing.T, spec string, others ...string) (*Document, error) {
	t.Helper()
	dir := t.TempDir()
	files := Files{Spec: filepath.Join(dir, "spec.yaml")}
	require.NoError(t, os.WriteFile(files.Spec, []byte("openapi: 3.2.0\n"+spec), 0o600))
	for i := 0; i < len(others); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, others[i]), []byte(others[i+1]), 0o600))
		if others[i] == "overlay.yaml" {
			files.Overlays = []string{filepath.Join(dir, others[i])}
		}
	}
	return Load(files)
}

func TestAReferenceFindsAnAnchorOrAnID(t *testing.T) {
	t.Parallel()
	for name, spec := range map[string]string{
		"an anchor":                 `{$ref: "#it"}` + "\nB: {$anchor: it, title: right}",
		"the only dynamic anchor":   `{$dynamicRef: "#it"}` + "\nB: {$dynamicAnchor: it, title: right}",
		"an anchor in another file": `{$ref: "other.yaml#it"}` + "\nB: {$anchor: it, title: wrong}",
		"an id":                     `{$ref: "https://a.test/b"}` + "\nB: {$id: 'https://a.test/b', title: right}",
		"an id that is a path":      `{$ref: /schemas/b}` + "\nB: {$id: /schemas/b, title: right}",
		"an id beside its own":      `{$id: "https://a.test/a", $ref: "b#/C"}` + "\nB: {$id: 'https://a.test/b', C: {title: right}}",
		"a pointer within an id":    `{$id: a, $ref: "#/B", B: {title: right}}` + "\nB: {title: wrong}",
		"a pointer past an id":      `{$id: a, $ref: "#/B"}` + "\nB: {title: right}",
		"the document's own URL":    `{$ref: "https://a.test/api#/B"}` + "\n$self: https://a.test/api\nB: {title: right}",
		"a name with a #":           `{$ref: "#/B#C"}` + "\nB#C: {title: right}",
	} {
		d, err := load(t, "A: "+spec, "other.yaml", "B: {$anchor: it, title: right}")
		require.NoError(t, err, name)
		assert.Empty(t, d.Warnings, name)
		assert.Equal(t, "right", d.Get("A", "title").Text(), name)
	}

	d, err := load(t, "A: {$dynamicRef: '#it', $dynamicAnchor: it}\nB: {$id: b, $dynamicAnchor: it}")
	require.NoError(t, err)
	assert.Contains(t, strings.Join(d.Warnings, ""), `the $dynamicRef "#it" is not enforced`)
}

func TestAnOverlayCopies(t *testing.T) {
	t.Parallel()
	apply := func(actions string) (*Document, error) {
		return load(t, "paths: {/a: {get: {}}}\ntags: [x]", "overlay.yaml", "overlay: 1.1.0\nactions:\n"+actions)
	}
	d, err := apply(`
- {target: $.paths, update: {/b: {put: {}}}}
- {target: "$.paths['/b']", copy: "$.paths['/a']"}
- {target: "$.paths['/a']", remove: true}
- {target: $.tags, copy: $.openapi}`)
	require.NoError(t, err)
	const want = `{"openapi": "3.2.0", "paths": {"/b": {"put": {}, "get": {}}}, "tags": ["x", "3.2.0"]}`
	assert.JSONEq(t, want, string(d.AppendJSON(nil)))

	for actions, cause := range map[string]string{
		"- {target: $.paths, copy: $.none}":             "matches 0",
		"- {target: $.paths, copy: $.*}":                "matches 3",
		"- {target: $.paths, copy: $.tags, update: {}}": "one of",
	} {
		_, err := apply(actions)
		require.ErrorContains(t, err, cause)
	}

	_, err = load(t, "big: "+strings.Repeat("x", 1<<20)+"\ntags: ["+strings.Repeat("a, ", 100)+"]",
		"overlay.yaml", "overlay: 1.1.0\nactions: [{target: '$.tags[*]', copy: $.big}]")
	require.ErrorIs(t, err, errTooLarge)
}

func TestYAMLBecomesJSONInTheOrderWritten(t *testing.T) {
	for text, want := range map[string]string{
		"z: 1.10\na: 2026-01-02\n200: 0x10":         `{"z":1.10,"a":"2026-01-02","200":16}`,
		"a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}":     `{"a":{"x":1,"y":2},"b":{"y":3,"x":1}}`,
		"\uFEFF" + `{"b": [true, null], "a": "\/"}`: `{"b":[true,null],"a":"/"}`,
	} {
		got, err := ToJSON(text)

		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}
