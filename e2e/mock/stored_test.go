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
	expectStoredShop(t, server, "old")
	assert.Equal(t, "succeeded", c.get("/jobs/"+replay.at("job.id")).at("status"))
}

// Each state is an export of that database, by the first version that wrote its format.
func TestASavedStateOfEachFormatStillLoads(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"1", "2"} {
		path := "testdata/stored/state" + format + ".state.json"
		require.Contains(t, read(t, path), `"format": `+format)
		expectStoredShop(t, rig.Serve(t, "--spec", "testdata/stored/shop.yaml", "--state", path), "default")
	}
}

func expectStoredShop(t *testing.T, server *rig.Server, sandbox string) {
	c := client{t, rig.Read[admin.Sandbox](server.Admin(), "/"+sandbox).Env["ONCEPLANE_API_URL"]}
	assert.Equal(t, []string{"5"}, c.get("/payments").each("amount"))
	assert.Equal(t, []string{"large"}, c.get("/sizes").each("slug"))
	assert.Equal(t, "true", c.get("/settings").at("open"))

	orders := c.get("/orders").each("id", "orders")
	require.Len(t, orders, 1)
	order := "/orders/" + orders[0]
	assert.Equal(t, []string{"hot"}, c.get(order+"/notes").each("body_text", "data"))
	assert.Equal(t, "pending", c.get(order).at("order.state"))
	server.Admin().Post("/"+sandbox+"/clock/advance", `{"seconds": 60}`).Is(200)
	assert.Equal(t, "ready", c.get(order).at("order.state"))
}
