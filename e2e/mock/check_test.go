package mock_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/lab/wire"
)

const ordersSpec = "--spec=testdata/orders.yaml"

// A checked is what `onceplane check` found.
type checked struct {
	Runs []struct {
		Operation, Fault, Outcome string
		Findings                  []struct{ Rule, Evidence string }
	}
	exit int
	text string // with its lines joined
}

func runCheck(t *testing.T, command []string, flags ...string) checked {
	t.Helper()
	result, got := rig.Check[checked](t, command, flags...)
	t.Log(result.Stdout)
	got.exit, got.text = result.Exit, rig.OneLine(result.Stdout)
	return got
}

// outcomes has that of each run, by its operation and scenario.
func (c checked) outcomes() map[string]string {
	all := map[string]string{}
	for _, r := range c.Runs {
		all[r.Operation+" "+r.Fault] = r.Outcome
	}
	return all
}

// shopper is a shell script that has `post PATH [CURL FLAGS]` and `get PATH`.
func shopper(t *testing.T, script string) []string {
	testenv.Program(t, "curl")
	return []string{testenv.Program(t, "sh"), "-ec", `
		get() { path=$1; shift; curl -sSf --noproxy '*' "$ONCEPLANE_API_URL$path" "$@"; }
		post() { get "$@" -H 'Content-Type: application/json' -d '{}'; }
		` + script}
}

// twoKeys sends a key with an order, where the spec declares none, and with a payment, where it does.
const twoKeys = `
	for path in /orders /payments; do
		key="X-Idempotency-Key: $$-${path#/}"
		post $path -H "$key" || post $path -H "$key"
	done`

func TestTheMockOfOurOwnSpecTellsTheExamplesApart(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	flags := []string{"--spec=../../openapi.yaml", "--env=ONCEPLANE_URL={api}", "--jobs=4", "--strict"}

	correct := runCheck(t, []string{rig.Build(t, "examples/correct")}, flags...)
	assert.Zero(t, correct.exit)
	for _, r := range correct.Runs {
		assert.Equal(t, "recovered", r.Outcome, r)
		assert.Empty(t, r.Findings)
	}
	for _, run := range []string{"createVolume fail_operation", "updateVolume concurrent_edit", "rotateTempUrlKey drop_after", "* new_fields"} {
		assert.Contains(t, correct.outcomes(), run)
	}

	naive := runCheck(t, []string{rig.Build(t, "examples/naive")}, append(flags, "--fault=drop_after")...)
	assert.Equal(t, 1, naive.exit)
	assert.Equal(t, map[string]string{"createVolume drop_after": "unsafe", "createInstance drop_after": "unsafe"}, naive.outcomes())
	assert.Contains(t, naive.text, "Cost 2 volumes where one was meant.")
	assert.Contains(t, naive.text, "Rule key-changed-on-retry")
}

func TestCheckHonoursOnlyAKeyThatIsDeclared(t *testing.T) {
	t.Parallel()
	got := runCheck(t, shopper(t, twoKeys), ordersSpec, "--fault=drop_after")
	assert.Equal(t, map[string]string{"placeOrder drop_after": "unproven", "pay drop_after": "recovered"}, got.outcomes())
	assert.Contains(t, got.text, "--key header:X-Idempotency-Key")

	got = runCheck(t, shopper(t, twoKeys), ordersSpec, "--fault=drop_after", "--key=none")
	assert.Equal(t, map[string]string{"placeOrder drop_after": "unsafe", "pay drop_after": "recovered"}, got.outcomes())
	assert.Contains(t, got.text, "Cost 2 orders where one was meant.")

	got = runCheck(t, shopper(t, twoKeys), ordersSpec, "--fault=drop_after", "--key=header:X-Idempotency-Key")
	assert.Equal(t, map[string]string{"placeOrder drop_after": "recovered", "pay drop_after": "recovered"}, got.outcomes())
}

func TestCheckAccusesNoCarefulClientOfAnAPIWithoutKeys(t *testing.T) {
	t.Parallel()
	const order = `id=$(post /orders | sed 's/.*"id":"\([^"]*\)".*/\1/'); `
	for name, c := range map[string]struct {
		script string
		flags  []string
		want   map[string]string
	}{
		"it retries only a 503": {
			`status=$(post /orders -o /dev/null -w '%{http_code}') || { [ "$status" = 503 ] && post /orders; }`,
			[]string{"--fault=reject,drop_after,error_after"},
			map[string]string{"placeOrder reject": "recovered", "placeOrder drop_after": "gave-up", "placeOrder error_after": "gave-up"},
		},
		"it lists before it tries again": {
			`post /orders || get /orders | grep -q '"id"' || post /orders`,
			[]string{"--fault=drop_before,drop_after"},
			map[string]string{"placeOrder drop_before": "recovered", "placeOrder drop_after": "recovered"},
		},
		"it looks for a change that the mock cannot know of": {
			order + `post /orders/$id/wrap || get /orders/$id | grep -q '"wrapped":true' || post /orders/$id/wrap`,
			[]string{"--fault=drop_after", "--operation=wrapOrder"},
			map[string]string{"wrapOrder drop_after": "recovered"},
		},
		"but this one does not look": {
			order + `post /orders/$id/wrap || post /orders/$id/wrap`,
			[]string{"--fault=drop_after", "--operation=wrapOrder"},
			map[string]string{"wrapOrder drop_after": "unsafe"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, runCheck(t, shopper(t, c.script), append(c.flags, ordersSpec)...).outcomes())
		})
	}
}

func TestASpecGivesAnUpstreamItsNamesKeysAndErrors(t *testing.T) {
	t.Parallel()
	upstream := client{t, rig.Serve(t, ordersSpec).Sandbox("").Env["ONCEPLANE_API_URL"]}
	flags := []string{"--upstream=" + upstream.url, ordersSpec}

	got := runCheck(t, shopper(t, twoKeys), append(flags, "--fault=drop_after")...)
	require.Equal(t, map[string]string{"placeOrder drop_after": "unsafe", "pay drop_after": "recovered"}, got.outcomes())
	assert.Equal(t, []struct{ Rule, Evidence string }{{"unsafe-retry", "observed"}}, got.Runs[0].Findings, "the order's key counts for nothing")
	assert.Empty(t, got.Runs[1].Findings)
	orders := upstream.get("/orders").each("id")
	shown := slices.DeleteFunc(slices.Clone(orders), func(id string) bool { return !strings.Contains(got.text, id[:8]) })
	assert.Len(t, shown, 2, "the report names the two orders that the upstream made")

	// The client retries only an error that has the spec's shape.
	picky := shopper(t, `order() { curl -sS --noproxy '*' "$ONCEPLANE_API_URL/orders" -H 'Content-Type: application/json' -d '{}'; }
		case $(order) in
		'{"code":"rate_limit_exceeded","status":429,"trouble":"shop"}') order;;
		*'"id"'*) ;;
		*) exit 1;;
		esac`)
	assert.Equal(t, map[string]string{"placeOrder throttle": "recovered"}, runCheck(t, picky, append(flags, "--fault=throttle")...).outcomes())
	assert.Equal(t, map[string]string{"POST /v1/orders throttle": "gave-up"}, runCheck(t, picky, flags[0], "--fault=throttle").outcomes())
}

func TestANumberMayStandOnlyForAnIDOrName(t *testing.T) {
	t.Parallel()
	shop := client{t, rig.Serve(t, ordersSpec).Sandbox("").Env["ONCEPLANE_API_URL"]}
	assert.Equal(t, "7", shop.do("POST", "/orders", `{"product": 7}`).is(http.StatusCreated).at("product.id"))
	assert.Equal(t, "tea", shop.do("POST", "/orders", `{"product": "tea"}`).is(http.StatusCreated).at("product.name"))
	shop.do("POST", "/orders", `{"note": 7}`).is(http.StatusBadRequest)
}

func TestNewFieldsGrowsTheMocksObjectsButNotItsMaps(t *testing.T) {
	t.Parallel()
	sandbox := rig.Serve(t, ordersSpec).Sandbox("")
	shop := client{t, sandbox.Env["ONCEPLANE_API_URL"]}
	sandbox.Arm("placeOrder", "new_fields")
	order := shop.do("POST", "/orders", `{"product": 7}`).is(http.StatusCreated)
	assert.NotEmpty(t, order.at(wire.NewMember))
	assert.NotEmpty(t, order.at("product."+wire.NewMember))
	assert.Len(t, order.value("labels"), 1)
	assert.NotContains(t, shop.get("/orders/"+order.at("id")).text, wire.NewMember)
}
