package storetest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

// protect puts a layer in front of a handler. Its requests have the id of sample("k").
func protect(t *testing.T, cfg idempotency.Config, handler http.HandlerFunc) http.Handler {
	t.Helper()
	cfg.Dialect = idempotency.Platform()
	cfg.Scope = func(*http.Request) string { return sample("k").Scope }
	layer, err := idempotency.New(cfg)
	require.NoError(t, err)
	return layer(handler)
}

func post(ctx context.Context, handler http.Handler) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/things", nil)
	r.Header.Set("Idempotency-Key", "k")
	handler.ServeHTTP(w, r)
	return w
}

// stampede posts many times at once. Each request must get the one response, or be told to wait for it.
func stampede(t *testing.T, handler http.Handler, answer string) {
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() {
			w := post(t.Context(), handler)
			if w.Code != http.StatusConflict {
				assert.Equal(t, answer, w.Body.String())
			}
		})
	}
	group.Wait()
	assert.Equal(t, answer, post(t.Context(), handler).Body.String())
}

func runsOnce(t *testing.T, store idempotency.Store) {
	var runs atomic.Int32
	stampede(t, protect(t, idempotency.Config{Store: store}, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "run ", runs.Add(1))
	}), "run 1")
	assert.EqualValues(t, 1, runs.Load())
}
