//go:build unix

package application_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A queue is a correct service that is already running. It tries a charge once, and keeps one that failed for later:
// it sends that again just after the next order's charge, and so in the next run.
type queue struct {
	api      string
	usesKeys bool
	orders   atomic.Int64
	failed   chan int64
}

func (q *queue) ServeHTTP(http.ResponseWriter, *http.Request) {
	waiting := len(q.failed)
	q.charge(q.orders.Add(1))
	for range waiting {
		q.charge(<-q.failed)
	}
}

func (q *queue) charge(order int64) {
	request, _ := http.NewRequest(http.MethodPost, q.api+"/charges", strings.NewReader(`{"customer": "ada", "cents": 5}`))
	request.Header.Set("Content-Type", "application/json")
	if q.usesKeys {
		request.Header.Set("Idempotency-Key", fmt.Sprint("order-", order))
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
	}
	if err != nil || response.StatusCode != http.StatusCreated {
		q.failed <- order
	}
}

func freeAddr(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func TestALateRequestOnAFixedPortIsNotBookedToTheNextRun(t *testing.T) {
	// With no key, a late request looks like the retry of one that has failed. It shows only where none has.
	for usesKeys, faults := range map[bool]string{true: "reject,throttle", false: "reject,new_fields"} {
		t.Run(fmt.Sprint("keys ", usesKeys), func(t *testing.T) {
			t.Parallel()
			addr := freeAddr(t)
			service := httptest.NewServer(&queue{api: "http://" + addr, usesKeys: usesKeys, failed: make(chan int64, 10)})
			defer service.Close()
			config := "command: curl -fsS --noproxy '*' -X POST " + service.URL +
				"\napis: {payments: {spec: specs/payments.yaml, addr: '" + addr + "'}}"

			got := newApp(t, config).check("--fault", faults, "--settle=200ms")

			assert.Equal(t, 2, got.Exit)
			require.Len(t, got.Runs, 2)
			for _, r := range got.Runs {
				assert.Equal(t, "a request came after its run had ended", r.Message, r.Fault)
			}
		})
	}
}
