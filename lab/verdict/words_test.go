package verdict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/journal"
)

func TestAFindingSaysWhetherAnAbandonedWriteTookEffect(t *testing.T) {
	stillRunning := func(e *journal.Entry) { answer("", 0)(e); e.Working, e.SentStatus = true, 504 }
	for _, c := range []struct {
		want    string
		attempt step
	}{
		{"It did in fact take effect.", create(a, lost)},
		{"It did in fact take effect.", create(a, replayed, lost)},
		{"It is still running, and may yet take effect.", create(a, stillRunning)},
		{"It may have taken effect through an earlier attempt", create(a, inFlight)},
		{"It never took effect.", create(a, neverRan)},
		{"It never took effect.", create(a, answer(journal.Replayed, 422), lost)},
	} {
		assert.Contains(t, judge(c.attempt).Findings[0].Message, c.want)
	}
}
