// Naive is a client that looks careful and is not. It sends an idempotency key and it retries, and it works
// on every day that nothing goes wrong. To see what happens on the other days:
//
//	onceplane check -- go run ./examples/naive
package main

import (
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

func main() {
	if err := create("/volume/volumes", `{"name": "data", "size_gb": 10}`); err != nil {
		log.Fatal(err)
	}
	if err := create("/compute/instances", `{"name": "web", "flavor_id": "small", "image_id": "debian-12"}`); err != nil {
		log.Fatal(err)
	}
}

func create(path, body string) error {
	url := os.Getenv("ONCEPLANE_URL") + "/api/v1/scopes/" + os.Getenv("ONCEPLANE_PROJECT") + path
	for range 3 {
		request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Authorization", "Bearer "+os.Getenv("ONCEPLANE_TOKEN"))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Idempotency-Key", rand.Text()) // the first mistake: a new key for each attempt

		response, err := http.DefaultClient.Do(request)
		if err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusAccepted {
				return nil
			}
		}
		time.Sleep(50 * time.Millisecond) // the second: the server may have asked for a longer wait
	}
	return fmt.Errorf("POST %s failed three times", path)
}
