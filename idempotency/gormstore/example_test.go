package gormstore_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
)

// With Atomic, the order and its key's record are one commit.
func Example() {
	type Order struct{ ID int }

	db, err := gorm.Open(sqlite.New(sqlite.Config{DriverName: sqliteDriver, DSN: ":memory:"}))
	if err != nil {
		log.Fatal(err)
	}
	pool, _ := db.DB()
	pool.SetMaxOpenConns(1) // each connection to :memory: is a database of its own

	store, err := gormstore.New(gormstore.Config{DB: db})
	if err := errors.Join(err, gormstore.Migrate(db), db.AutoMigrate(&Order{})); err != nil {
		log.Fatal(err)
	}
	once, err := idempotency.New(idempotency.Config{
		Dialect: idempotency.Platform(),
		Store:   store,
		Scope:   func(*http.Request) string { return "the authenticated caller" },
		Atomic:  true,
	})
	if err != nil {
		log.Fatal(err)
	}
	create := once(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var order Order
		if err := gormstore.Tx(r.Context()).Create(&order).Error; err != nil {
			http.Error(w, "the order was not saved", http.StatusInternalServerError)
			return
		}
		fmt.Fprint(w, "order ", order.ID)
	}))

	for _, key := range []string{"monday", "monday", "tuesday"} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/orders", nil)
		r.Header.Set("Idempotency-Key", key)
		create.ServeHTTP(w, r)
		fmt.Println(key, w.Body)
	}
	// Output:
	// monday order 1
	// monday order 1
	// tuesday order 2
}
