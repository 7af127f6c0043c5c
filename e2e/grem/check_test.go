package grem_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestCheckCountsCharges(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	client := []string{"--", testenv.Program(t, "node"), "testdata/value.mjs"}
	for _, flags := range [][]string{{"check", "--strict", "--jobs=4"}, {"check", "--strict", "--fault=provider_timeout"}} {
		careful := rig.Run(t, slices.Concat(flags, client)...)
		assert.Equal(t, 0, careful.Exit, careful.Stdout+careful.Stderr)
	}
	careless := rig.Run(t, slices.Concat([]string{"check", "--fault=provider_timeout"}, client, []string{"--new-key"})...)
	assert.Equal(t, 1, careless.Exit, careless.Stdout+careless.Stderr)
	assert.Contains(t, careless.Stdout, "2 charges")
}
