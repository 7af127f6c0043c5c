package gateway_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/handlers/gateway"
)

func TestBaseURLHasThePortThatTheClientCalls(t *testing.T) {
	const java = "shop azsdk-java-azure-communication-email/1.0.0"
	for _, c := range []struct{ called, arrivedAt, agent, public, want string }{
		{"http://localhost:9000", "127.0.0.1", "", "", "http://localhost:9000"},
		{"http://localhost", "127.0.0.1", "", "", "http://localhost:8470"},
		{"http://[::1]", "::1", "", "", "http://[::1]:8470"},
		{"https://cloud.test", "192.0.2.1", java, "", "https://cloud.test:8470"},
		{"https://cloud.test", "192.0.2.1", java, "https://cloud.test", "https://cloud.test"},
		// Port 80 of a container, of a cluster's service and of a proxy.
		{"http://localhost", "192.0.2.1", "", "", "http://localhost"},
		{"http://cloud.test", "192.0.2.1", "", "", "http://cloud.test"},
		{"http://cloud.test", "127.0.0.1", "", "", "http://cloud.test"},
	} {
		g := &gateway.Gateway{Exposed: true, PublicURL: c.public, Logger: slog.New(slog.DiscardHandler), Surfaces: []gateway.Surface{{
			Claims:  gateway.Reads("/base"),
			Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, gateway.VisitFrom(r.Context()).BaseURL) }),
		}}}
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP(c.arrivedAt), Port: 8470})
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, c.called+"/base", nil)
		r.Header.Set("User-Agent", c.agent)

		g.ServeHTTP(w, r)

		assert.Equal(t, c.want, w.Body.String(), "%+v", c)
	}
}
