// Correct is a client whose writes each happen once, whatever becomes of their responses. It makes one write
// of each of the three kinds that need different care. To see it recover from every fault:
//
//	onceplane check --strict -- go run ./examples/correct
package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"
)

func main() {
	id, err := createVolume("data")
	if err != nil {
		log.Fatal(err)
	}
	if err := renameVolume(id, "archive"); err != nil {
		log.Fatal(err)
	}
	if err := rotateKey(); err != nil {
		log.Fatal(err)
	}
	fmt.Println("made volume", id)
}

// createVolume shows a write that takes a key. The key is made once and sent with every attempt, so the
// server does the work once and gives each retry the first response.
func createVolume(name string) (id string, err error) {
	// The response's Location header names the operation too, but a repeated response has only the body.
	var operation struct {
		ID         string `json:"id"`
		Status     string `json:"status"`
		ResourceID string `json:"resource_id"`
	}
	create := request{
		method: http.MethodPost, path: "/volume/volumes", body: fmt.Sprintf(`{"name": %q, "size_gb": 10}`, name),
		key: rand.Text(),
	}
	if err := retry(func() error { return create.send(&operation) }); err != nil {
		return "", err
	}

	poll := request{method: http.MethodGet, path: "/operations/" + operation.ID}
	for wait := time.Duration(0); operation.Status == "running"; wait = 200 * time.Millisecond {
		time.Sleep(wait)
		if err := retry(func() error { return poll.send(&operation) }); err != nil {
			return "", err
		}
	}
	if operation.Status != "succeeded" {
		return "", errors.New("the volume could not be made")
	}
	return operation.ResourceID, nil
}

// renameVolume shows a write that takes If-Match. Every attempt starts with a read, which gives the current
// ETag and shows whether an earlier attempt worked after all.
func renameVolume(id, name string) error {
	path := "/volume/volumes/" + id
	return retry(func() error {
		var volume struct {
			Name string `json:"name"`
		}
		read := request{method: http.MethodGet, path: path}
		if err := read.send(&volume); err != nil || volume.Name == name {
			return err
		}
		update := request{method: http.MethodPatch, path: path, body: fmt.Sprintf(`{"name": %q}`, name), ifMatch: read.etag}
		return update.send(&volume)
	})
}

// rotateKey shows a write that runs every time it arrives. Nothing makes a blind retry safe, so the client
// notes the key's version first, and rotates only while that has not moved.
func rotateKey() error {
	var before, now struct {
		Version int `json:"version"`
	}
	read := request{method: http.MethodGet, path: "/storage/temp-url-key"}
	if err := retry(func() error { return read.send(&before) }); err != nil {
		return err
	}
	return retry(func() error {
		if err := read.send(&now); err != nil || now.Version > before.Version {
			return err
		}
		rotate := request{method: http.MethodPost, path: "/storage/temp-url-key/actions/rotate"}
		return rotate.send(&now)
	})
}
