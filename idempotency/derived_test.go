package idempotency_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

func TestADerivedKeyIsTheSameOnlyInAttemptsAtOneStep(t *testing.T) {
	dialect := idempotency.IETF()
	dialect.Required = false
	once, err := idempotency.New(idempotency.Config{
		Dialect: dialect,
		Store:   idempotency.NewMemoryStore(100),
		Scope:   func(r *http.Request) string { return r.Header.Get("Account") },
	})
	require.NoError(t, err)
	handler := once(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		idempotency.End(r.Context(), idempotency.Release) // so that each attempt runs
		_, _ = io.WriteString(w, idempotency.DerivedKey(r.Context(), r.Header.Get("Step")))
	}))
	derive := func(account, key, step string) string {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
		r.Header = http.Header{"Account": {account}, "Step": {step}}
		if key != "" {
			r.Header.Set("Idempotency-Key", key)
		}
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, r)
		require.Regexp(t, `^[0-9a-f]{32}$`, w.Body.String())
		return w.Body.String()
	}
	first := derive("ann", "a1", "charge")

	assert.Equal(t, first, derive("ann", "a1", "charge"))
	assert.NotContains(t, []string{
		derive("bob", "a1", "charge"), derive("ann", "a2", "charge"), derive("ann", "a1", "mail"), derive("anna", "1", "charge"),
	}, first)
	keyless := derive("ann", "", "charge")
	assert.NotEqual(t, keyless, derive("ann", "", "charge"))
}
