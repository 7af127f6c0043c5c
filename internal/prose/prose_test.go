package prose_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/prose"
)

func TestALongSeriesCountsAtLeastTwoMore(t *testing.T) {
	assert.Equal(t, "a, b, c, d, e and f", prose.Series(strings.Fields("a b c d e f")))
	assert.Equal(t, "a, b, c, d, e and 2 more", prose.Series(strings.Fields("a b c d e f g")))
}

func TestAStatusHasItsNameIfThereIsOne(t *testing.T) {
	assert.Equal(t, "404 Not Found", prose.Status(404))
	assert.Equal(t, "599", prose.Status(599))
}
