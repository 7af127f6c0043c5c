// Package secrets_test plants secrets in all that the binary is given, and looks for them in all that it writes.
package secrets_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/secret/secrettest"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const shop = "testdata/shop.yaml"

// echoingServer makes an order of every request, and repeats the request in its response, beside the given members.
func echoingServer(t *testing.T, members string) string {
	var orders atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a client may hang up
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Link", "<"+r.URL.RequestURI()+">")
		w.WriteHeader(http.StatusCreated)
		said := secrettest.InJSON(r.Header.Get("X-Api-Key") + " " + r.Header.Get("Authorization") + " " + string(body))
		fmt.Fprintf(w, `{"id": "ord_%d", "said": "%s", %s}`, orders.Add(1), said, members)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// apiOf returns a client of the mock or the upstream in a sandbox.
func apiOf(t *testing.T, s *rig.Sandbox) *rig.Client {
	return &rig.Client{T: t, Base: s.Env["ONCEPLANE_API_URL"], HTTP: http.DefaultClient}
}
