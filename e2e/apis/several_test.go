package apis_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// mixes are the ways in which two APIs can be served. Both have the same paths.
var mixes = map[string][]string{
	"two mocks":            {"pay: {MOCK}", "mail: {MOCK}"},
	"two upstreams":        {"pay: {UPSTREAM}", "mail: {UPSTREAM}"},
	"a mock and a proxy":   {"pay: {MOCK}", "mail: {UPSTREAM}"},
	"a proxy and its mock": {"pay: {UPSTREAM, MOCK}", "mail: {MOCK}"},
}

func forEachMix(t *testing.T, test func(t *testing.T, config string)) {
	t.Parallel()
	for name, apis := range mixes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, configWith(t, apis...))
		})
	}
}

const keyedThenKeyless = `
retry post $ONCEPLANE_API_URL_PAY/orders -H "Idempotency-Key: $(fresh)"
retry post $ONCEPLANE_API_URL_MAIL/orders`

func TestADuplicateIsBookedToItsOwnAPI(t *testing.T) {
	forEachMix(t, func(t *testing.T, config string) {
		result, got := check(t, config, keyedThenKeyless, "--fault", "drop_after", "--operation", "POST /orders")

		assert.Equal(t, 1, result.Exit, result.Stdout)
		assert.Equal(t, []string{"pay | pay POST /orders | recovered", "mail | mail POST /orders | unsafe"}, got.outcomes())
	})
}

func TestOneKeyAndOneBodyOnTwoAPIsAreTwoRequests(t *testing.T) {
	forEachMix(t, func(t *testing.T, config string) {
		result, got := check(t, config, `key="Idempotency-Key: $(fresh)"
			retry post $PAY/orders -H "$key"
			retry post $MAIL/orders -H "$key"`,
			"--env", "PAY={api.pay}", "--env", "MAIL={api.mail}", "--fault", "drop_after,reject")

		assert.Equal(t, 0, result.Exit, result.Stdout)
		assert.Len(t, got.Runs, 4)
		assert.NotContains(t, result.Stdout, "WARN")
	})
}

func TestAReadOfAnotherAPIDoesNotExcuseARetry(t *testing.T) {
	forEachMix(t, func(t *testing.T, config string) {
		server := rig.Serve(t, "--config", config)
		rulesAfterReading := func(api string) []string {
			box := server.Sandbox("")
			env := box.Env
			box.Arm("mail POST /orders", "error_after")
			send(t, http.DefaultClient, "POST", env["ONCEPLANE_API_URL_MAIL"]+"/orders", "{}")
			send(t, http.DefaultClient, "GET", env[api]+"/orders", "")
			send(t, http.DefaultClient, "POST", env["ONCEPLANE_API_URL_MAIL"]+"/orders", "{}")
			return box.Errors()
		}

		assert.Empty(t, rulesAfterReading("ONCEPLANE_API_URL_MAIL"))
		assert.NotEmpty(t, rulesAfterReading("ONCEPLANE_API_URL_PAY"))
	})
}

func TestFlagsNameAnOperationWithOrWithoutItsAPI(t *testing.T) {
	t.Parallel()
	for _, mix := range []string{"two mocks", "two upstreams"} {
		config := configWith(t, mixes[mix]...)
		operationsWith := func(flags ...string) (operations []string) {
			_, got := check(t, config, keyedThenKeyless, append(flags, "--fault", "reject")...)
			for _, run := range got.Runs {
				operations = append(operations, run.Operation)
			}
			return operations
		}

		assert.Equal(t, []string{"mail POST /orders"}, operationsWith("--operation", "mail POST /orders"))
		assert.Equal(t, []string{"pay POST /orders"}, operationsWith("--skip", "mail POST /orders"))
		assert.Empty(t, operationsWith("--skip", "POST /orders"))
		assert.Len(t, operationsWith("--quick"), 2, "each API has its own retry classes")
	}
}

func TestASoleAPIKeepsThePlainNames(t *testing.T) {
	t.Parallel()
	result, got := check(t, configWith(t, "my-shop: {UPSTREAM}"), `
		test "$ONCEPLANE_API_URL $URLS" = "$ONCEPLANE_API_URL_MY_SHOP $ONCEPLANE_API_URL $ONCEPLANE_API_URL"
		retry post $ONCEPLANE_API_URL/orders -H "Idempotency-Key: $(fresh)"`,
		"--env", "URLS={api} {api.my-shop}", "--fault", "drop_after", "--operation", "my-shop POST /orders",
		"--setup", `test -n "$ONCEPLANE_UPSTREAM_URL" && test "$ONCEPLANE_UPSTREAM_URL" = "$ONCEPLANE_UPSTREAM_URL_MY_SHOP"`)

	assert.Equal(t, []string{"my-shop | POST /orders | recovered"}, got.outcomes(), result.Stdout)
}

func TestWhatCannotMeanOneAPIIsRefused(t *testing.T) {
	t.Parallel()
	config := configWith(t, mixes["two mocks"]...)
	for flag, want := range map[string]string{
		"--env=URL={api}":          "{api} names no API; there is {api.pay}, {api.mail}",
		"--env=URL={api.mial}":     "{api.mial} names no API",
		"--addr=127.0.0.1:0":       "give each of several its own addr",
		"--skip=shop POST /orders": "--skip",
	} {
		result := run(t, "check", config, "true", flag)
		assert.Equal(t, 2, result.Exit)
		assert.Contains(t, result.Stderr, want)
	}
	result := run(t, "check", configWith(t, "a-b: {MOCK}", "a_b: {MOCK}"), "true")
	assert.Equal(t, 2, result.Exit)
	assert.Contains(t, result.Stderr, "ONCEPLANE_API_URL_A_B")
}

func TestAnOfferIsALineForTheFile(t *testing.T) {
	t.Parallel()
	const sends = `retry post $ONCEPLANE_API_URL_MAIL/send`
	_, got := check(t, configWith(t, "pay: {MOCK}", "mail: {UPSTREAM}"), sends, "--fault", "drop_after")
	require.NotEmpty(t, got.Settle)
	require.Equal(t, "apis.mail", got.Settle[0].Under)

	result, _ := check(t, configWith(t, "pay: {MOCK}", "mail: {UPSTREAM, "+got.Settle[0].Flags+"}"), sends, "--fault", "drop_after")

	assert.Equal(t, 0, result.Exit, result.Stdout)
}

func TestTheProbeLeavesAMockAlone(t *testing.T) {
	t.Parallel()
	result := run(t, "probe", configWith(t, "pay: {MOCK}", "mail: {UPSTREAM}"), `
		post $ONCEPLANE_API_URL_PAY/orders -H "Idempotency-Key: $(fresh)"
		post $ONCEPLANE_API_URL_MAIL/orders -H "Idempotency-Key: $(fresh)"`, "--experiment", "replay")

	assert.Equal(t, 0, result.Exit, result.Stdout+result.Stderr)
	assert.Regexp(t, `\n +mail POST /orders\n +replay +held\n`, result.Stdout)
}

func TestTwoMocksKeepTheirOwnObjectsAndKeys(t *testing.T) {
	t.Parallel()
	flags := []string{"--config", configWith(t, mixes["two mocks"]...), "--db", filepath.Join(t.TempDir(), "db")}
	server := rig.Serve(t, flags...)
	env := envOf(t, server)
	for _, api := range []string{"PAY", "MAIL"} {
		orders := env["ONCEPLANE_API_URL_"+api] + "/orders"
		made, _ := send(t, http.DefaultClient, "POST", orders, `{"id": "one", "item": "`+api+`"}`, "Idempotency-Key", "same")
		assert.Equal(t, http.StatusCreated, made.StatusCode)
		assert.Equal(t, orders+"/one", made.Header.Get("Location"))
	}
	state := filepath.Join(t.TempDir(), "state.json")
	exported := rig.Run(t, "state", "export", "--url", server.URL).Stdout
	rig.WriteFile(t, state, strings.Replace(exported, `"MAIL"`, `"EDITED"`, 1))
	gone, _ := send(t, http.DefaultClient, "DELETE", env["ONCEPLANE_API_URL_PAY"]+"/orders/one", "")
	require.Equal(t, http.StatusNoContent, gone.StatusCode)

	listed := func(server *rig.Server, api string) string {
		_, body := send(t, http.DefaultClient, "GET", envOf(t, server)["ONCEPLANE_API_URL_"+api]+"/orders", "")
		return body
	}
	reordered := rig.Serve(t, "--config", configWith(t, "mail: {MOCK}", "pay: {MOCK}"), flags[2], flags[3])
	assert.JSONEq(t, `[]`, listed(reordered, "PAY"))
	assert.JSONEq(t, `[{"id": "one", "item": "MAIL"}]`, listed(reordered, "MAIL"))
	restored := rig.Serve(t, flags[0], flags[1], "--state", state)
	assert.JSONEq(t, `[{"id": "one", "item": "PAY"}]`, listed(restored, "PAY"))
	assert.JSONEq(t, `[{"id": "one", "item": "EDITED"}]`, listed(restored, "MAIL"))
}

func TestASoleMockKeepsItsObjectsWhenItGetsAName(t *testing.T) {
	t.Parallel()
	db := "--db=" + filepath.Join(t.TempDir(), "db")
	before := envOf(t, rig.Serve(t, db, "--spec", "testdata/orders.yaml"))
	_, made := send(t, http.DefaultClient, "POST", before["ONCEPLANE_API_URL"]+"/orders", `{"item": "tea"}`, "Idempotency-Key", "k")

	after := envOf(t, rig.Serve(t, db, "--config", configWith(t, mixes["a mock and a proxy"]...)))

	send(t, http.DefaultClient, "POST", after["ONCEPLANE_API_URL_PAY"]+"/orders", `{"item": "tea"}`, "Idempotency-Key", "k")
	_, listed := send(t, http.DefaultClient, "GET", after["ONCEPLANE_API_URL_PAY"]+"/orders", "")
	assert.JSONEq(t, "["+made+"]", listed)
}
