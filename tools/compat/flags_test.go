package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHelpIsReadAsFacts(t *testing.T) {
	facts := commandFacts("serve", `Usage: onceplane serve [flags]

Flags:
  -h, --help                Show help.

      --delay=1s            As long as
                            --other says ($ONCEPLANE_DELAY).
      --origin=ORIGIN,...
                            Else $ONCEPLANE_URL ($ONCEPLANE_ORIGIN,
                            $ONCEPLANE_ORIGINS).

Reports
  --json=FILE    Write a report.
`)

	assert.Equal(t, []string{
		"serve is a command",
		"serve --help is a switch", "serve --help is also -h",
		"serve --delay takes a value", "serve --delay defaults to 1s", "serve --delay reads $ONCEPLANE_DELAY",
		"serve --origin takes a value", "serve --origin takes a list", "serve --origin reads $ONCEPLANE_ORIGIN", "serve --origin reads $ONCEPLANE_ORIGINS",
		"serve --json takes a value",
	}, facts)
}
