package browser_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// This file has what a sandbox's clients do while a page is open.

// send makes a request that no spec is held against, and returns its status.
func send(t *testing.T, method, url, body string, options ...rig.Option) int {
	t.Helper()
	return fetch(t, method, url, body, options...).Status
}

// fetch is send, for the whole response.
func fetch(t *testing.T, method, url, body string, options ...rig.Option) *rig.Answer {
	t.Helper()
	client := &rig.Client{T: t, HTTP: http.DefaultClient}
	return client.Do(method, url, body, append([]rig.Option{rig.Header("Authorization")}, options...)...)
}

// sendMail sends one through Azure's API.
func sendMail(t *testing.T, s *rig.Sandbox, subject, text string, options ...rig.Option) {
	t.Helper()
	content, err := json.Marshal(map[string]string{"subject": subject, "plainText": text})
	require.NoError(t, err)
	body := `{"senderAddress": "a@example.com", "recipients": {"to": [{"address": "b@example.com"}]}, "content": ` + string(content) + `}`
	sign := rig.AzureSignature(t, s.Env, body)
	url := s.Env["ONCEPLANE_URL"] + "/emails:send?api-version=2023-03-31"
	require.Equal(t, http.StatusAccepted, send(t, http.MethodPost, url, body, append(options, sign)...))
}

// sendChat sends a message through GREM's API.
func sendChat(t *testing.T, s *rig.Sandbox, id string) {
	t.Helper()
	require.Equal(t, http.StatusCreated, send(t, http.MethodPost, s.Env["ONCEPLANE_URL"]+"/api/v1/chat/messages",
		`{"clientMessageId": "`+id+`"}`, rig.Header("Authorization", "Bearer "+s.Env["GREM_API_KEY"])))
}

// sendWebhook leaves one in the outbox. No host is allowed, so it is not delivered.
func sendWebhook(s *rig.Sandbox) {
	const hook = `{"name": "ops", "type": "webhook", "target": "https://hooks.test/onceplane"}`
	channel := rig.As[struct{ ID string }](s.Cloud.Post("/notifications/channels", hook).Is(http.StatusCreated))
	s.Cloud.Post("/notifications/channels/"+channel.ID+"/actions/send-test", "").Is(http.StatusOK)
}

// busy fills a sandbox with a little of everything.
func busy(s *rig.Sandbox) {
	s.Cloud.Create("/network/networks", `{"name": "backend"}`)
	web := s.Cloud.Create("/compute/instances", `{"name": "web-1", "flavor_id": "small", "image_id": "debian-12"}`)
	for range 6 {
		s.Cloud.Get("/compute/instances/" + web)
	}
	s.Arm("stopInstance", "reject", `"status": 429`)
	s.Cloud.Post("/compute/instances/"+web+"/actions/stop", "", rig.Key("stop-web-1"))
	s.Advance(time.Second)
	s.Cloud.Post("/compute/instances/"+web+"/actions/stop", "", rig.Key("stop-web-1"))

	s.Arm("createVolume", "error_after")
	s.Cloud.Post(volumes, `{"name": "logs", "size_gb": 50}`, rig.NewKey())
	s.Cloud.Post(volumes, `{"name": "logs", "size_gb": 50}`, rig.NewKey())

	key := rig.NewKey()
	s.Arm("createVolume", "drop_after")
	s.Cloud.Lose(volumes, aVolume, key)
	s.Cloud.Post(volumes, aVolume, key)

	s.Cloud.Post(volumes, `{"name": "cache", "size_gb": 10}`, rig.Key("nightly"))
	s.Cloud.Post(volumes, `{"name": "cache", "size_gb": 20}`, rig.Key("nightly"))

	key = rig.NewKey()
	held := s.Arm("createNetwork", "error_during", `"delay_ms": 300000`)
	s.Cloud.Post("/network/networks", `{"name": "edge"}`, key)
	s.Cloud.Post("/network/networks", `{"name": "edge"}`, key)
	s.Admin.Post(held+"/release", "").Is(http.StatusOK)
	s.Cloud.Post("/network/networks", `{"name": "edge"}`, key)
}
