package grem_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestTimeoutOfAnObjectOrALeadHoldsTheKey(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, record := range []struct{ operation, path, list string }{
		{"createObject", "/objects/rental", "/objects"}, {"createLead", "/leads", "/leads"},
	} {
		for _, looks := range []bool{false, true} {
			c, key := accountOf(t, server, 0), rig.NewKey()
			c.timeOut(record.operation, record.path, key)
			c.box.Advance(15*time.Minute - time.Second)
			c.refused(c.Post(record.path, aFlat, key), 409, "idempotency_conflict")
			c.box.Advance(time.Second)
			if looks {
				assert.Equal(t, 1, c.Count(record.list))
			}

			c.Post(record.path, aFlat, key).Is(201)

			if looks {
				assert.NotContains(t, c.box.Errors(), "unsafe-retry", record.operation)
			} else {
				assert.Contains(t, c.box.Errors(), "unsafe-retry", record.operation)
			}
			assert.Equal(t, 2, c.Count(record.list))
			assert.Zero(t, c.charges())
		}
	}
}

func TestLeadEventsIgnoreAQuotedKey(t *testing.T) {
	t.Parallel()
	const events = "/match/leads/7/events"
	c := newAccount(t)
	for _, key := range []string{"viewing-1", `"viewing-1"`, `"viewing-1"`, "viewing-1"} {
		c.Post(events, "{}", rig.Key(key)).Is(201)
	}

	assert.Equal(t, 3, c.Count(events))
	assert.Contains(t, c.box.Errors(), "key-invalid")
}
