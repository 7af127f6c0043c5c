// Command goclient creates an order at the URL, and retries. With "keyed" after it, every attempt has one key.
package main

import (
	"crypto/rand"
	"log"
	"net/http"
	"os"
	"strings"
)

func main() {
	key := rand.Text()
	for range 3 {
		request, err := http.NewRequest(http.MethodPost, os.Args[1], strings.NewReader(`{"item": "tea"}`))
		if err != nil {
			log.Fatal(err)
		}
		request.Header.Set("Content-Type", "application/json")
		if os.Args[2] == "keyed" {
			request.Header.Set("Idempotency-Key", key)
		}
		response, err := http.DefaultClient.Do(request)
		if err == nil && response.StatusCode == http.StatusCreated {
			return
		}
		log.Print(err)
	}
	os.Exit(1)
}
