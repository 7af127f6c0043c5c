// Command webhook is a receiver that credits an account for each payment event. It does that again when an event is
// delivered again, unless it is started with -cured. See docs/probe.md.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
)

var (
	addr  = flag.String("addr", "127.0.0.1:3000", "where to listen")
	cured = flag.Bool("cured", false, "handle each event once")
)

// The database. Its lock stands in for a transaction.
var (
	mu      sync.Mutex
	credits int
	handled = map[string]bool{}
)

func receive(w http.ResponseWriter, r *http.Request) {
	var payment struct{ Credits int }
	if err := json.NewDecoder(r.Body).Decode(&payment); err != nil {
		http.Error(w, "the event is not valid JSON", http.StatusBadRequest)
		return
	}
	id := r.Header.Get("webhook-id")

	mu.Lock()
	defer mu.Unlock()
	if *cured && handled[id] {
		return // 200, so that the sender stops
	}
	handled[id] = true
	credits += payment.Credits
}

func showCredits(w http.ResponseWriter, _ *http.Request) {
	mu.Lock()
	defer mu.Unlock()
	fmt.Fprintln(w, "credits", credits)
}

func main() {
	flag.Parse()
	http.HandleFunc("POST /webhooks", receive)
	http.HandleFunc("GET /credits", showCredits)

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
