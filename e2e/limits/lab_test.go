package limits_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/lab/journal"
)

func (c *client) advance(seconds int) *rig.Answer {
	return c.admin.Post("/clock/advance", fmt.Sprintf(`{"seconds": %d}`, seconds))
}

func (c *client) arm(members string) *rig.Answer {
	return c.admin.Post("/faults", `{"operation": "createVolume", `+members+`}`)
}

var labProbes = map[string]probe{
	"Body of an admin request": func(c *client, n int) *rig.Answer { return c.admin.Post("/clock/advance", spaced(`{"seconds": 1}`, n)) },
	"Form of the console": func(c *client, n int) *rig.Answer {
		return c.root.Post("/console/"+c.box.ID+"/controls", padded("do=advance&seconds=1&padding=%s", n), asForm)
	},
	"limit of a page": func(c *client, n int) *rig.Answer { return c.admin.Get(fmt.Sprint("/journal?limit=", n)) },
	"Sandboxes besides default": repeated(func(c *client) func(int) *rig.Answer {
		own := rig.Serve(c.t).Admin()
		return func(int) *rig.Answer { return own.Post("", "") }
	}),
	"Name of a sandbox": func(c *client, n int) *rig.Answer {
		return c.root.Post("/_onceplane/sandboxes", `{"name": "`+c.box.ID+letters(n-len(c.box.ID))+`"}`)
	},
	"Nesting of a saved state": func(c *client, n int) *rig.Answer {
		const around = `{"format": 1, "resources": {"mock_object": [{"id": "/a/b", "list": "/a", "status": "active", "value": {"x": %s}}]}}`
		return c.admin.Do(http.MethodPut, "/state", fmt.Sprintf(around, nested(n-5)))
	},
	"operation_delay_ms": func(c *client, n int) *rig.Answer {
		return c.root.Post("/_onceplane/sandboxes", fmt.Sprintf(`{"operation_delay_ms": %d}`, n))
	},
	"seconds of one advance, which is ten years": (*client).advance,
	"All advances of a clock": repeated(func(c *client) func(int) *rig.Answer {
		return func(int) *rig.Answer { return c.advance(31_557_600) }
	}),
	"Faults of a sandbox, spent ones too": repeated(func(c *client) func(int) *rig.Answer {
		return func(int) *rig.Answer { return c.arm(`"kind": "drop_after"`) }
	}),
	"delay_ms of a fault": func(c *client, n int) *rig.Answer { return c.arm(fmt.Sprintf(`"kind": "delay", "delay_ms": %d`, n)) },
	// Of n requests at once, the one that is refused answers first. If none is, they are released.
	"Held requests of a sandbox": func(c *client, n int) *rig.Answer {
		fault, answers := c.box.Arm("createVolume", "hold", `"times": 1000`), make(chan *rig.Answer, n)
		var all sync.WaitGroup
		for range n {
			all.Go(func() {
				answer, err := c.cloud.Try(http.MethodPost, volumes, fmt.Sprintf(aVolume, ""), rig.NewKey())
				assert.NoError(c.t, err)
				answers <- answer
			})
		}
		require.Eventually(c.t, func() bool {
			return rig.Read[admin.Fault](c.admin, fault).Held+len(answers) == n
		}, time.Minute, 10*time.Millisecond)
		c.box.Release(fault)
		all.Wait()
		c.admin.Do(http.MethodDelete, fault, "")
		return <-answers
	},
}

func TestPastTheJournalsSizeTheVerdictIsInconclusive(t *testing.T) {
	t.Parallel()
	c, rows := newClient(t, rig.Shared(t)), limits(t)
	body := journal.MaxBody
	fitting := rows["Lab: Journal of a sandbox"].most / (2 * body) // the answer repeats the request
	write := func(times int) {
		for range times {
			c.grem.Post("/leads", padded(`{"source":"%s"}`, 2*body), rig.NewKey()).Is(http.StatusCreated)
		}
	}

	write(fitting * 8 / 10)
	assert.EqualValues(t, "pass", c.box.Verdict().Result)
	write(fitting * 3 / 10)
	assert.EqualValues(t, "inconclusive", c.box.Verdict().Result)
}

func TestAnOutboxKeepsItsLatestMessages(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	c, most := newClient(t, rig.Shared(t)), limits(t)["Lab: Messages in an outbox"].most
	for i := range most + 1 {
		c.post("/iam/invitations", `{"email": "%d@example.com"}`, i).Is(http.StatusCreated)
	}

	kept := rig.Read[admin.MessageList](c.admin, "/outbox?limit=1000")

	require.Len(t, kept.Items, most)
	assert.Equal(t, []string{"1@example.com"}, kept.Items[0].To)
	assert.Empty(t, kept.NextCursor)
}
