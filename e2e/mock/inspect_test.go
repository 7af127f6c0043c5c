package mock_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

type inspection struct {
	Operations []struct {
		Name, Method, Path, Role string
		Key                      *string
	}
	Warnings []string
}

func inspect(t *testing.T, args ...string) (found inspection) {
	t.Helper()
	result := rig.Run(t, append([]string{"inspect", "--json"}, args...)...)
	require.Zero(t, result.Exit, result.Stderr)
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &found))
	require.NotNil(t, found.Warnings)
	return found
}

// roles has each operation's role, and its key if it takes one.
func (i inspection) roles() map[string]string {
	roles := map[string]string{}
	for _, op := range i.Operations {
		if roles[op.Name] = op.Role; op.Key != nil {
			roles[op.Name] += " " + *op.Key
		}
	}
	return roles
}

func TestInspectShowsTheRolesAndWhatARetryCanDuplicate(t *testing.T) {
	t.Parallel()
	assert.Equal(t, map[string]string{
		"createOrder": "create header:Idempotency-Key", "listOrders": "list", "getOrder": "get", "updateOrder": "update", "deleteOrder": "delete",
		"cancelOrder": "action", "createNote": "create", "listNotes": "list", "getNote": "get", "getJob": "get",
		"createPayment": "create body:idempotency_key", "listPayments": "list", "estimatePayment": "create", "createExport": "create", "getExport": "get",
		"putShelf": "create", "getShelf": "get", "listSizes": "list", "getSize": "get", "deleteSize": "delete", "getSettings": "get", "updateSettings": "update",
	}, inspect(t, shop).roles())

	_, table, _ := strings.Cut(rig.Run(t, "inspect", shop).Stdout, "since they take no key: 4 of 11")
	assert.Regexp(t, `action +POST /orders/\{order_id\}/cancel +cancelOrder`, table)
	assert.NotRegexp(t, "createOrder|createPayment|putShelf", table)
	assert.Contains(t, rig.Run(t, "inspect", shop, "--operation", "estimate*").Stdout, "create, since it is a POST to a plural")
	assert.Contains(t, rig.Run(t, "inspect", shop, "--operation", "getOrdr").Stderr, "getOrder")
}

func overlay(t *testing.T, updates ...string) string {
	text := "overlay: 1.0.0\ninfo: {title: Corrections, version: '1'}\nactions:\n"
	for i := 0; i < len(updates); i += 2 {
		text += fmt.Sprintf("  - target: %s\n    update: %s\n", updates[i], updates[i+1])
	}
	return write(t, t.TempDir(), "overlay.yaml", text)
}

func TestAnOverlayCorrectsAGuess(t *testing.T) {
	t.Parallel()
	file := overlay(t,
		"$.paths['/payments/estimates'].post", "{x-onceplane: {role: read}}",
		"$.paths['/exports'].post", "{x-idempotency: {key: 'query:once'}}",
		"$.paths['/sizes/{slug}'].get", "{x-onceplane: {exists: always}}",
		"$.paths['/orders'].post", "{x-onceplane: {status: {member: state, pending: pending, done: cancelled}}}")
	roles := inspect(t, shop, "--overlay", file).roles()
	assert.Equal(t, "read, create query:once", roles["estimatePayment"]+", "+roles["createExport"])
	assert.Contains(t, rig.Run(t, "inspect", shop, "--overlay", file, "--operation", "estimatePayment").Stdout, "read, since x-onceplane says so")

	c := defaultClient(t, rig.Serve(t, "--spec", shop, "--overlay", file))
	for _, path := range []string{"/payments/estimates", "/exports?once=1"} {
		first := c.do("POST", path, "")
		assert.Equal(t, first.text, c.do("POST", path, "").text, path)
	}
	assert.Equal(t, "huge", c.get("/sizes/huge").is(200).at("slug"))
	assert.Equal(t, "cancelled", c.get(c.order("tea")).at("order.state"))
}

func TestAWrongOverlayIsNamed(t *testing.T) {
	t.Parallel()
	for update, cause := range map[string]string{
		"{x-onceplane: {role: make}}": "none of", "{x-onceplane: {rol: read}}": "x-onceplane takes", "{x-idempotency: {key: 'cookie:a'}}": "header:NAME",
	} {
		result := rig.Run(t, "inspect", shop, "--overlay", overlay(t, "$.paths['/exports'].post", update))
		assert.Equal(t, 2, result.Exit)
		assert.Regexp(t, "createExport.*"+cause, result.Stderr)
	}
	assert.Contains(t, strings.Join(inspect(t, shop, "--overlay", overlay(t, "$.paths['/export'].post", "{a: b}")).Warnings, "\n"), "/export")
	assert.Equal(t, 2, rig.Run(t, "inspect", shop, "--overlay", shop).Exit)
}
