package main

import (
	"errors"
	"net/http"
	"time"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
)

// customersKey is the first half of the cure. It is the same in every attempt at one checkout, so the providers
// replay what they have already done. It differs for two customers who pick the same key.
func customersKey(r *http.Request) string {
	return idempotency.DerivedKey(r.Context(), "checkout")
}

// newMiddleware is the second half. It requires a key, lets one attempt run at a time, and replays a finished checkout.
func newMiddleware(db *gorm.DB) (func(http.Handler) http.Handler, error) {
	store, err := gormstore.New(gormstore.Config{DB: db})
	if err := errors.Join(err, gormstore.Migrate(db)); err != nil {
		return nil, err
	}

	// Each step of a checkout is safe to repeat. So after an error or a crash, a retry may finish the work.
	dialect := idempotency.IETF()
	dialect.OwnerDied = time.Second
	dialect.Ending = func(response *idempotency.Response) idempotency.Ending {
		if response.Status >= http.StatusInternalServerError {
			return idempotency.Release
		}
		return idempotency.Complete
	}
	return idempotency.New(idempotency.Config{Dialect: dialect, Store: store, Scope: customerOf, Lease: time.Second})
}
