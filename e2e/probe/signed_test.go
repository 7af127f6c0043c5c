package probe_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// probeSigned probes node/signed.js in both its variants. Every copy has to pass the check of its signature.
func probeSigned(t *testing.T, script string, flags ...string) {
	node := testenv.Node(t, "node")
	flags = append(flags, observeState, "--settle=200ms", "--rounds=2")
	flawed := launch(t, node, "node/signed.js", "serve", "always")
	mended := launch(t, node, "node/signed.js", "serve", "once")

	got := probe(t, flawed, script, flags...)
	assert.Equal(t, []string{"replay"}, got.with("broken"), got.Stdout)
	got = probe(t, mended, script, flags...)
	assert.Equal(t, []string{"disconnect", "race", "replay"}, got.with("held"), got.Stdout)

	assert.Contains(t, get(t, mended+"/state"), `"forged":0`)
	assert.Equal(t, 2, probe(t, mended, `call /standard -H 'webhook-id: unsigned' -d '{}'`).Exit)
	assert.Contains(t, get(t, mended+"/state"), `"forged":1`)
}

func get(t *testing.T, url string) string {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

func TestStandardWebhooksAreProbedWithSignaturesOn(t *testing.T) {
	t.Parallel()
	probeSigned(t, "node node/signed.js send standard")
}

func TestStripesWebhooksAreProbedWithSignaturesOn(t *testing.T) {
	t.Parallel()
	probeSigned(t, "node node/signed.js send stripe", "--webhook")
}

// The script makes a channel that leads to the proxy, gives the receiver its secret, and waits for one delivery.
func TestTheEmulatorCanBeTheSender(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	proxy := listener.Addr().String()
	require.NoError(t, listener.Close())
	server := rig.Serve(t, "--webhook-allow", proxy)
	cloud := server.Client()
	channel := rig.As[struct {
		ID     string
		Secret string `json:"signing_secret"`
	}](cloud.Post("/notifications/channels",
		fmt.Sprintf(`{"name": "hook", "type": "webhook", "target": "http://%s/standard"}`, proxy), rig.NewKey()).Is(http.StatusCreated))

	script := fmt.Sprintf(`curl -fsS --noproxy '*' -X POST -H 'Authorization: Bearer %s' %s/notifications/channels/%s/actions/send-test
while curl -fsS --noproxy '*' %s/default/outbox | grep -q pending; do sleep 0.05; done`,
		cloud.Token, cloud.Base, channel.ID, server.Admin().Base)
	giveSecret := "--setup=curl -fsS --noproxy '*' $ONCEPLANE_UPSTREAM_URL/secret --data-binary " + channel.Secret

	probeSigned(t, script, giveSecret, "--addr", proxy)
}
