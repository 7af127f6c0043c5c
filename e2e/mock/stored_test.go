package mock_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

// The files in testdata/stored are never written again. The database has a sandbox whose clock is frozen.
func TestTheObjectsAndKeysOfFormat2StillRead(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--spec", "testdata/stored/shop.yaml", "--db", write(t, t.TempDir(), "v2.db", read(t, "testdata/stored/v2.db")))
	c := client{t, rig.Read[admin.Sandbox](server.Admin(), "/old").Env["ONCEPLANE_API_URL"]}

	replay := c.do("POST", "/orders", `{"item": "tea"}`, "Idempotency-Key", "a").is(201)
	c.do("POST", "/payments", `{"idempotency_key": "b", "amount": 5}`).is(200)
	require.Equal(t, []string{replay.at("order.id")}, c.get("/orders").each("id", "orders"))
	assert.Equal(t, []string{"5"}, c.get("/payments").each("amount"))
	assert.Equal(t, []string{"large"}, c.get("/sizes").each("slug"))
	assert.Equal(t, "true", c.get("/settings").at("open"))

	order := "/orders/" + replay.at("order.id")
	assert.Equal(t, []string{"hot"}, c.get(order+"/notes").each("body_text", "data"))
	assert.Equal(t, "pending", c.get(order).at("order.state"))
	server.Admin().Post("/old/clock/advance", `{"seconds": 60}`).Is(200)
	assert.Equal(t, "ready succeeded", c.get(order).at("order.state")+" "+c.get("/jobs/"+replay.at("job.id")).at("status"))
}
