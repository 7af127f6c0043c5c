// Command checkout is a service for the probe's tests. POST /checkout charges a card, sends a mail and saves an order.
// POST /hooks charges for an event. The payment API takes keys, and the mail API does not. What must outlast a restart is in ONCEPLANE_RUN_DIR.
//
// With no argument it is correct. An argument names one flaw, or is "middleware" for the service that
// docs/middleware.md describes.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	variant := strings.Join(os.Args[1:], " ")
	handler := newOwnLayer(variant)
	if variant == "middleware" {
		handler = withMiddleware()
	}
	http.Handle("POST /checkout", handler)
	http.Handle("POST /hooks", newReceiver(variant))
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}

func accountOf(r *http.Request) string { return r.Header.Get("Authorization") }

// errRefused is a failure of which it is known that nothing was done.
var errRefused = errors.New("the API refused the call")

// post sends no key if that is empty.
func post(ctx context.Context, url, key string) error {
	request, err := http.NewRequestWithContext(context.WithoutCancel(ctx), http.MethodPost, url, strings.NewReader(`{"amount": 500}`))
	if err != nil {
		return err
	}
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return errRefused
	}
	return nil
}

func charge(ctx context.Context, key string) error {
	return post(ctx, os.Getenv("ONCEPLANE_API_URL_PAYMENTS")+"/charges", key)
}

func mail(ctx context.Context) error {
	return post(ctx, os.Getenv("ONCEPLANE_API_URL_MAIL")+"/send", "")
}

// mailOnce writes a note before the call, and takes it back only if the call is known to have failed.
func mailOnce(ctx context.Context, name string) error {
	if _, noted := load("mail-" + name); noted {
		return nil
	}
	save("mail-"+name, "")
	err := mail(ctx)
	if errors.Is(err, errRefused) {
		return errors.Join(err, os.Remove(file("mail-"+name)))
	}
	return nil
}

func file(name string) string { return filepath.Join(os.Getenv("ONCEPLANE_RUN_DIR"), name) }

func load(name string) (text string, found bool) {
	content, err := os.ReadFile(file(name))
	return string(content), err == nil
}

func save(name, text string) {
	if err := os.WriteFile(file(name), []byte(text), 0o600); err != nil {
		log.Fatal(err)
	}
}

// saveOrder returns the response's body. To save an order again changes nothing.
func saveOrder(id string) string {
	save("order-"+id, "")
	return fmt.Sprintf(`{"id": "ord_%.16s"}`, id)
}
