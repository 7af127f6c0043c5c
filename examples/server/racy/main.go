// Command racy is a shop that stores a response under its idempotency key, and has the usual bug: it looks the key
// up, does the work, and only then stores the key. `onceplane probe` finds that. See docs/probe.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

var (
	orders    atomic.Int64
	responses sync.Map // by account and key
)

func createOrder(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Authorization") + " " + r.Header.Get("Idempotency-Key")
	response, seen := responses.Load(key) // check…
	if !seen || r.Header.Get("Idempotency-Key") == "" {
		time.Sleep(5 * time.Millisecond) // the database
		response = fmt.Sprintf(`{"id": "ord_%d"}`, orders.Add(1))
		responses.Store(key, response) // …then set
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	fmt.Fprintln(w, response)
}

func main() {
	addr := flag.String("addr", "127.0.0.1:3000", "where to listen")
	flag.Parse()

	http.HandleFunc("POST /orders", createOrder)

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
