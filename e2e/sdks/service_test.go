//go:build unix

package sdks_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/testenv"
)

// newMailServer answers as Resend's POST /emails does, and honours its Idempotency-Key.
func newMailServer(t *testing.T) (url string) {
	var sent sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var id any = rand.Text()
		if key := r.Header.Get("Idempotency-Key"); key != "" {
			id, _ = sent.LoadOrStore(key, id)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"id": %q}`, id)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestANodeServiceWithTwoVendorsSDKs(t *testing.T) {
	t.Parallel()
	testenv.Node(t, "node")
	testenv.Program(t, "curl")
	const charge, mail = "payments POST /v1/payment_intents", "mail POST /emails"
	check := func(t *testing.T, cured string) report {
		t.Parallel()
		return checkWith(t, nil, "--config=testdata/checkout.yaml", "--upstream=mail "+newMailServer(t), "--env=CURED="+cured)
	}

	t.Run("flawed", func(t *testing.T) {
		got := check(t, "")

		assert.Equal(t, 1, got.exit)
		assert.Equal(t, map[string]string{"recovered": "drop_after", "unsafe": "outage drop_then_outage"}, got.outcomes(charge))
		assert.Equal(t, map[string]string{"unsafe": "drop_after outage drop_then_outage"}, got.outcomes(mail))
		assert.Contains(t, got.output, "2 payment intents where one was meant")
	})
	t.Run("cured", func(t *testing.T) {
		got := check(t, "1")

		assert.Equal(t, 0, got.exit)
		for _, operation := range []string{charge, mail} {
			assert.Equal(t, map[string]string{"recovered": "drop_after outage drop_then_outage"}, got.outcomes(operation))
		}
	})
}
