package verdict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

func TestOneKeyOnTwoMocksIsTwoRequests(t *testing.T) {
	dialect := idempotency.IETF()
	groupsOn := func(apis ...string) int {
		var entries []journal.Entry
		for i, api := range apis {
			op := &journal.Operation{
				API: api, Qualified: true, ID: api + " createOrder", Class: journal.ClassOptional, UserAPI: true, Dialect: &dialect,
			}
			entries = append(entries, journal.Entry{Seq: int64(i + 1), Operation: op, Path: "/orders", Key: "same"})
		}
		return len(verdict.Group(entries))
	}

	assert.Equal(t, 2, groupsOn("pay", "mail"))
	assert.Equal(t, 1, groupsOn("pay", "pay"))
}
