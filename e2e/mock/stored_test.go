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
	server := rig.Serve(t, "--spec", "testdata/stored/shop.yaml", "--db", write(t, t.TempDir(), "v2.db", rig.ReadFile(t, "testdata/stored/v2.db")))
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
		require.Contains(t, rig.ReadFile(t, path), `"format": `+format)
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

func TestObjectsStillReadWhereTheGuessHasChanged(t *testing.T) {
	t.Parallel()
	const spec = "testdata/stored/guessed.yaml"
	server := rig.Serve(t, "--spec", spec, "--db", write(t, t.TempDir(), "old.db", rig.ReadFile(t, "testdata/stored/guessed.db")))
	stored := client{t, rig.Read[admin.Sandbox](server.Admin(), "/old").Env["ONCEPLANE_API_URL"]}
	imported, sandbox := open(t, spec)
	sandbox.Import(rig.ReadFile(t, "testdata/stored/guessed.state.json"))
	box := stored.do("POST", "/boxes/create", "Image=alpine", "Content-Type", form, "Idempotency-Key", "a").is(201).at("Id")

	for _, c := range []client{stored, imported} {
		assert.JSONEq(t, `[{"id": "tea", "name": "tea", "note": "one"}]`, c.get("/items").text)
		assert.Equal(t, "one", c.get("/items/tea").at("note"))
		c.do("DELETE", "/items/tea", "").is(200)
		c.get("/items/tea").is(404)

		c.do("POST", "/users/1/items", `{"name": "sugar"}`).is(200)
		assert.Equal(t, []string{"milk", "sugar"}, c.get("/users/1/items").each("name"))
		assert.Equal(t, "two", c.get("/users/1/items/milk").at("note"))

		for _, id := range []string{"shelves%2Fs2", "s2"} {
			assert.JSONEq(t, `{"name": "shelves/s2", "note": "three"}`, c.get("/v1/shelves/"+id).text)
		}
		assert.Equal(t, []string{"four"}, c.get("/v1/shelves%2Fs2/books").each("note"))
		assert.Equal(t, []string{box}, c.get("/boxes/json").each("Id"))
		assert.Equal(t, "alpine", c.get("/boxes/"+box+"/json").at("Image"))
	}
}
