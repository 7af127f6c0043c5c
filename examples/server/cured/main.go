// Command cured is the shop of ../racy, with its keys left to package idempotency. See docs/probe.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/idempotency"
)

var orders atomic.Int64

func createOrder(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(5 * time.Millisecond) // the database
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	fmt.Fprintf(w, `{"id": "ord_%d"}`+"\n", orders.Add(1))
}

func main() {
	addr := flag.String("addr", "127.0.0.1:3000", "where to listen")
	flag.Parse()

	once, err := idempotency.New(idempotency.Config{
		Dialect: idempotency.IETF(),
		Store:   idempotency.NewMemoryStore(100_000),
		Scope:   func(r *http.Request) string { return r.Header.Get("Authorization") },
	})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("POST /orders", once(http.HandlerFunc(createOrder)))

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
