package main

import (
	"crypto/rand"
	"net/http"
	"os"
	"time"
)

// newReceiver acknowledges an event at once, and charges for it in the background until that succeeds.
func newReceiver(flaw string) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		id := hash(r.Header.Get("webhook-id"))
		isNew := os.Mkdir(file("event-"+id), 0o700) == nil
		if !isNew && flaw != "handles every delivery" {
			return
		}
		go func() {
			for {
				time.Sleep(30 * time.Millisecond)
				key := id
				if flaw != "" {
					key = rand.Text()
				}
				if charge(r.Context(), key) == nil {
					return
				}
			}
		}()
	}
}
