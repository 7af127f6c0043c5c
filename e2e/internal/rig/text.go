package rig

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// ReadFile returns a file's text.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// WriteFile makes or replaces a file that only its owner may read.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// OneLine undoes the wrapping and the alignment of a report, so that a test can look for a sentence in it.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
