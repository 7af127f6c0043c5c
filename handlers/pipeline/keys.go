package pipeline

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/resources/core"
)

// newKeyLayer returns the idempotency middleware in front of execute.
func (p *pipeline) newKeyLayer(dialect idempotency.Dialect) (http.Handler, error) {
	dialect.Methods = nil // the operation has been chosen already
	layer, err := idempotency.New(idempotency.Config{
		Dialect: dialect, Store: keyStore{p.Cloud.Keys, p.Cloud}, Atomic: true,
		Scope: func(r *http.Request) string {
			return cmp.Or(p.KeyScope, p.Name) + " " + CallFrom(r.Context()).Principal
		},
		Now:        func(ctx context.Context) time.Time { return core.TxFrom(ctx).Now },
		SweepEvery: -1, // the server sweeps each sandbox by its own clock
		MaxBody:    p.MaxBody, MaxResponse: math.MaxInt64,
		Observe: func(r *http.Request, outcome idempotency.Outcome, err error) {
			c := CallFrom(r.Context())
			c.Outcome = outcome
			c.keyError = err
		},
	})
	if err != nil {
		return nil, err
	}
	return layer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.execute(r.Context(), w) })), nil
}

// A keyStore keeps a key's record in a transaction of the call's sandbox, so that it commits with the effect.
type keyStore struct {
	idempotency.AtomicStore
	cloud *core.Cloud
}

func (s keyStore) Update(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	return s.cloud.Write(CallFrom(ctx).Sandbox, func(tx *core.Tx) error {
		return s.AtomicStore.Update(core.WithTx(ctx, tx), fn)
	})
}
