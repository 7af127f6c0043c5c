package apis_test

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// runtimes are programs that know nothing of Onceplane. Each takes a URL, and then "keyed" or "keyless".
var runtimes = map[string]func(*testing.T) []string{
	"curl": func(t *testing.T) []string {
		return append(script(t, `case $2 in keyed) key=$(fresh);; esac; retry post "$1" -H "Idempotency-Key: $key"`), "sh")
	},
	"Go": func(t *testing.T) []string { return []string{rig.Build(t, "e2e/apis/testdata/clients/goclient")} },
	"Python urllib": func(t *testing.T) []string {
		return []string{testenv.Program(t, "python3"), "testdata/clients/with_urllib.py"}
	},
	"Python requests":        pythonWithRequests,
	"Node fetch":             node("fetch"),
	"Node https":             node("https"),
	"Node with its Agent":    node("agent"),
	"Java HttpClient":        java("HttpClient"),
	"Java HttpURLConnection": java("HttpURLConnection"),
}

func pythonWithRequests(t *testing.T) []string {
	python := testenv.Program(t, "/usr/bin/python3")
	if exec.CommandContext(t.Context(), python, "-c", "import requests").Run() != nil {
		testenv.Missing(t, python+" has no requests")
	}
	return []string{python, "testdata/clients/with_requests.py"}
}

func node(client string) func(*testing.T) []string {
	return func(t *testing.T) []string { return []string{testenv.Node24(t), "testdata/clients/order.mjs", client} }
}

func java(client string) func(*testing.T) []string {
	return func(t *testing.T) []string {
		testenv.Slow(t)
		classes := t.TempDir()
		compile := exec.CommandContext(t.Context(), testenv.Program(t, "javac"), "-d", classes, "testdata/clients/Order.java")
		output, err := compile.CombinedOutput()
		require.NoError(t, err, string(output))
		return []string{testenv.Program(t, "java"), "-XX:TieredStopAtLevel=1", "-cp", classes, "Order", client}
	}
}

func TestEachRuntimeReachesAFixedHost(t *testing.T) {
	t.Parallel()
	for name, program := range runtimes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command := program(t)
			lose := func(url, keys string, api ...string) (rig.Result, report) {
				return rig.Check[report](t, slices.Concat(command, []string{url, keys}), append(api, "--fault=drop_after")...)
			}

			result, got := lose("https://api.pay.test/orders", "keyless", "--spec=testdata/orders.yaml", "--host=api.pay.test")
			assert.Equal(t, []string{" | POST /orders | unsafe"}, got.outcomes(), result.Stdout)

			result, got = lose("https://eu.api.pay.test/orders", "keyed", "--upstream="+newOrders(t), "--host=*.pay.test")
			assert.Equal(t, []string{" | POST /orders | recovered"}, got.outcomes(), result.Stdout)

			result, got = lose("http://api.pay.test:8080/orders", "keyless", "--upstream="+newOrders(t), "--host=api.pay.test")
			assert.Equal(t, []string{" | POST /orders | unsafe"}, got.outcomes(), result.Stdout)
		})
	}
}
