package schema

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/openapi/source"
)

// read returns the schema A of some YAML, in which "#/B" refers to B.
func read(t testing.TB, schemas string) *Schema {
	t.Helper()
	s, _ := readWithReader(t, schemas)
	return s
}

func readWithReader(t testing.TB, schemas string) (*Schema, *Reader) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "spec.yaml")
	require.NoError(t, os.WriteFile(file, []byte("openapi: 3.1.0\n"+schemas), 0o600))
	document, err := source.Load(source.Files{Spec: file})
	require.NoError(t, err)
	require.Empty(t, document.Warnings)
	r := NewReader(document)
	return r.Read(document.Get("A")), r
}

func decode(t testing.TB, text string) any {
	t.Helper()
	value, err := Decode([]byte(text))
	require.NoError(t, err)
	return value
}
