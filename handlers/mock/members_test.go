package mock

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/openapi/schema"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	value, err := schema.Decode([]byte(text))
	require.NoError(t, err)
	return value
}

func TestAMergePatchChangesACopy(t *testing.T) {
	t.Parallel()
	const old = `{"a": 1, "b": {"c": 2, "C": 3}, "list": [1]}`
	members := schema.AsObject(decode(t, old))
	patch := schema.AsObject(decode(t, `{"a": {"x": null, "y": 1}, "b": {"c": null}, "list": [null]}`))
	assert.JSONEq(t, `{"a": {"y": 1}, "b": {"C": 3}, "list": [null]}`, string(schema.Encode(merged(nil, members, patch))))
	assert.JSONEq(t, old, string(schema.Encode(members)))
}

func TestAJSONPatch(t *testing.T) {
	t.Parallel()
	old := schema.AsObject(decode(t, `{"units": [{"id": "a"}, {"id": "b"}]}`))
	members, err := patched(old, schema.AsList(decode(t, `[{"op": "replace", "path": "/units/@id=='b'/n", "value": 1}]`)))
	require.NoError(t, err)
	assert.JSONEq(t, `{"units": [{"id": "a"}, {"id": "b", "n": 1}]}`, string(schema.Encode(members)))

	for _, bad := range []string{
		`[{"op": "test", "path": "/units", "value": "milk"}]`,
		`[{"op": "dance", "path": "/units"}]`,
		`[{"op": "add", "path": "/x/999999999/y", "value": 1}]`,
		`[{"op": "add", "path": "", "value": 1}]`,
		`[{"op": "move", "path": "/units"}]`,
		`[{"op": "add", "path": "/a", "value": 1}, null]`,
	} {
		_, err := patched(old, schema.AsList(decode(t, bad)))
		require.ErrorContains(t, err, "the patch cannot be applied", bad)
	}
}

func TestNoIDLeadsOutOfItsList(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "/files/a%2Fb/%2E%2E/a.txt", join("/files", "a/b", "..", "a.txt"))
}
