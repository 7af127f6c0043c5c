package mock_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestADeclaredKeyHasTheIETFRules(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop)
	sandbox.Arm("createOrder", "drop_after")
	_, err := c.try("POST", "/orders", `{"item": "tea", "quantity": 2}`, "Idempotency-Key", "a")
	require.Error(t, err)
	replay := c.do("POST", "/orders", `{"quantity":2,"item":"tea"}`, "Idempotency-Key", "a", "Authorization", "Bearer renewed").is(201)
	assert.Equal(t, []string{replay.at("order.id")}, c.get("/orders").each("id", "orders"))
	assert.NotEmpty(t, replay.header.Get("Location"))
	assert.Empty(t, sandbox.Errors())
	assert.NotEmpty(t, c.do("POST", "/orders", `{"item": "milk"}`, "Idempotency-Key", "a").is(422).at("error.message"))

	held := sandbox.Arm("createOrder", "error_during", `"delay_ms": 60000`)
	c.do("POST", "/orders", `{"item": "tea"}`, "Idempotency-Key", "b").is(504)
	c.do("POST", "/orders", `{"item": "tea"}`, "Idempotency-Key", "b").is(409)
	sandbox.Release(held)
	c.do("POST", "/orders", `{"item": "tea"}`, "Idempotency-Key", "b").is(201)
	assert.Equal(t, "2", c.get("/orders").at("meta.total"))
}

func TestAKeyInTheBodyBelongsToItsOperation(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop, "--key", "body:idempotency_key")
	c.do("POST", "/orders", `{"item": "tea", "idempotency_key": "a"}`).is(201)
	rig.Together(8, func(int) { _, _ = c.try("POST", "/payments", `{"idempotency_key": "a", "amount": 5}`) })
	assert.Len(t, c.get("/payments").each("id"), 1)
	assert.Contains(t, sandbox.Rules(), "key-reused")
	assert.Empty(t, sandbox.Errors())

	c.do("POST", "/payments", `{"idempotency_key": "a", "amount": 6}`).is(422)
	assert.Contains(t, c.do("POST", "/payments", `{"amount": 6}`).is(400).text, "idempotency_key")
}

func TestAKeyThatNothingDeclaresIsNotHonoured(t *testing.T) {
	t.Parallel()
	for key, want := range map[string][]string{
		"--log-level=warn": {"possible-duplicate"}, "--key=none": {"unsafe-retry"}, "--key=header:Idempotency-Key": nil,
	} {
		c, sandbox := open(t, shop, key)
		sandbox.Arm("createExport", "bad_gateway")
		c.do("POST", "/exports", "", "Idempotency-Key", "a").is(502)
		second, third := c.do("POST", "/exports", "", "Idempotency-Key", "a"), c.do("POST", "/exports", "", "Idempotency-Key", "a")
		assert.Equal(t, want == nil, second.text == third.text, key)
		assert.ElementsMatch(t, want, slices.DeleteFunc(sandbox.Rules(), func(rule string) bool { return rule == "key-repeated" }), key)
	}
}

func TestTheJournalHasNoCredential(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop)
	token := c.do("POST", "/oauth/token", "client_secret=secret-one", "Content-Type", form).at("access_token")
	c.do("POST", "/payments?api_key=secret-two", `{"idempotency_key": "secret-three", "card_number": "secret-four"}`, "Authorization", "Token secret-five").is(200)
	c.get("/secret-five").is(404)
	shown := fmt.Sprint(string(sandbox.Admin.Get("/journal").Is(200).Body), sandbox.Violations())
	assert.Contains(t, shown, "secret-three", "a key is none")
	assert.NotRegexp(t, "secret-(one|two|four|five)|"+token, shown)
}
