package main

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	_ "modernc.org/sqlite" // the driver

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
)

// withMiddleware does what "Call another service" in docs/middleware.md says. Its lease is short, so that the probe
// sees the retry run after a crash.
func withMiddleware() http.Handler {
	db, err := gorm.Open(sqlite.New(sqlite.Config{DriverName: "sqlite", DSN: file("keys.db") + "?_pragma=synchronous(off)"}))
	if err != nil {
		log.Fatal(err)
	}
	pool, _ := db.DB()
	pool.SetMaxOpenConns(1)
	store, err := gormstore.New(gormstore.Config{DB: db})
	if err := errors.Join(err, gormstore.Migrate(db)); err != nil {
		log.Fatal(err)
	}
	dialect := idempotency.IETF()
	dialect.OwnerDied = time.Second
	once, err := idempotency.New(idempotency.Config{Dialect: dialect, Store: store, Scope: accountOf, Lease: time.Second})
	if err != nil {
		log.Fatal(err)
	}
	return once(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := r.Context()
		err := charge(ctx, idempotency.DerivedKey(ctx, "charge"))
		if err == nil {
			err = mailOnce(ctx, idempotency.DerivedKey(ctx, "mail"))
		}
		if err != nil {
			idempotency.End(ctx, idempotency.Release)
			http.Error(w, "try again", http.StatusBadGateway)
			return
		}
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, saveOrder(idempotency.DerivedKey(ctx, "order")))
	}))
}
