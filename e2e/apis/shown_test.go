package apis_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestEveryReportShowsTheAPIOfARequest(t *testing.T) {
	t.Parallel()
	html := filepath.Join(t.TempDir(), "report.html")
	junit := filepath.Join(t.TempDir(), "report.xml")

	result, _ := check(t, configWith(t, mixes["a mock and a proxy"]...), keyedThenKeyless,
		"--fault=drop_after", "--html", html, "--junit", junit)

	assert.Regexp(t, `#\d+ +mail POST /orders\n`, result.Stdout)
	assert.Regexp(t, `#\d+ +mail POST /orders\n`, rig.ReadFile(t, junit))
	assert.Contains(t, rig.ReadFile(t, junit), `classname="pay POST /orders"`)
	for _, api := range []string{"pay", "mail"} {
		assert.Contains(t, rig.ReadFile(t, html), "<h3><span>"+api+" POST /orders</span>")
	}
}

func TestAServerShowsTheAPIOfARequest(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--config", configWith(t, "pay: {MOCK}", "mail: {UPSTREAM}", "azure: {MOCK}"))
	env := envOf(t, server)
	assert.Contains(t, server.Greeting, "pay      "+env["ONCEPLANE_API_URL_PAY"]+" serves ")
	assert.Contains(t, server.Greeting, "mail     "+env["ONCEPLANE_API_URL_MAIL"]+" forwards to ")
	assert.NotContains(t, env, "ONCEPLANE_API_URL")
	for _, api := range []string{"PAY", "MAIL", "AZURE"} {
		send(t, http.DefaultClient, "POST", env["ONCEPLANE_API_URL_"+api]+"/orders", "{}")
		send(t, http.DefaultClient, "GET", env["ONCEPLANE_API_URL_"+api]+"/lost", "")
	}
	ask := func(args ...string) string { return rig.Run(t, append(args, "--url", server.URL)...).Stdout }

	assert.Regexp(t, `(?s)pay POST /orders.*pay GET /lost.*mail POST /orders.*mail GET /lost.*azure POST /orders.*azure GET /lost`,
		ask("journal"))
	assert.Regexp(t, `^#.*\n.*pay POST.*\n.*mail POST.*\n.*azure POST.*\n$`, ask("journal", "--operation", "POST /orders"))
	assert.Regexp(t, `^#.*\n.*mail POST.*\n$`, ask("journal", "--operation", "mail POST /orders"))
	contract := ask("contract")
	assert.Regexp(t, `(?s)unknown-route on pay.*unknown-route on azure`, contract)
	assert.NotContains(t, contract, "Email", "the built-in API of that name was not called")

	_, timeline := send(t, http.DefaultClient, "GET", server.URL+"/console/default/timeline", "")
	for _, shown := range []string{"pay POST /orders", "mail POST /orders", "azure: no such operation"} {
		assert.Contains(t, timeline, "<h3><span>"+shown+"</span>")
	}
	for _, api := range []string{"pay", "azure"} {
		executed, _ := send(t, http.DefaultClient, "POST", server.URL+"/docs/execute?api=yours-"+api, "",
			"Onceplane-Method", "GET", "Onceplane-Path", "/orders")
		assert.Equal(t, "200", executed.Header.Get("Onceplane-Status"))
		assert.Contains(t, ask("journal"), api+" GET /orders")
	}
}

func TestACredentialOfOneAPIIsMaskedInAnothersRequest(t *testing.T) {
	forEachMix(t, func(t *testing.T, config string) {
		const token = "f00dfacef00dface1234"
		box := rig.Serve(t, "--config", config).Sandbox("")

		send(t, http.DefaultClient, "POST", box.Env["ONCEPLANE_API_URL_PAY"]+"/orders", "{}", "Authorization", "Bearer "+token)
		send(t, http.DefaultClient, "POST", box.Env["ONCEPLANE_API_URL_MAIL"]+"/orders", `{"item": "paid with `+token+`"}`)

		journal := string(box.Admin.Get("/journal").Body)
		assert.Contains(t, journal, "paid with")
		assert.NotContains(t, journal, token)
	})
}
