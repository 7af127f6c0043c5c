package child_test

import (
	"testing"

	"github.com/onceplane/onceplane/internal/testenv"
)

func TestPlain(*testing.T) {}

func TestNeverCached(*testing.T) { testenv.NeverCache() }
