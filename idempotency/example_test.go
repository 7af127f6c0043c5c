package idempotency_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/onceplane/onceplane/idempotency"
)

// The IETF draft replays every answer. Most servers want a retry to run after a failure that passes.
func Example() {
	dialect := idempotency.IETF()
	dialect.Ending = func(answer *idempotency.Response) idempotency.Ending {
		switch {
		case answer.Status == http.StatusTooManyRequests, answer.Status == http.StatusServiceUnavailable:
			return idempotency.Release // nothing was done, so a retry runs
		case answer.Status >= http.StatusInternalServerError:
			return idempotency.Hold // something may have been done, so a retry waits 2 minutes
		}
		return idempotency.Complete // a retry gets this answer for 24 hours
	}
	once, err := idempotency.New(idempotency.Config{
		Dialect: dialect,
		Store:   idempotency.NewMemoryStore(100_000),
		Scope:   func(*http.Request) string { return "the authenticated caller" },
	})
	if err != nil {
		log.Fatal(err)
	}
	orders, busy := 0, true
	mux := http.NewServeMux()
	mux.Handle("POST /orders", once(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if busy {
			busy = false
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		orders++
		w.Header().Set("Location", fmt.Sprint("/orders/", orders))
		w.WriteHeader(http.StatusCreated)
	})))
	server := httptest.NewServer(mux)
	defer server.Close()

	for _, order := range []string{"tea", "tea", "tea", "coffee"} {
		r, _ := http.NewRequest(http.MethodPost, server.URL+"/orders", strings.NewReader(order))
		r.Header.Set("Idempotency-Key", "order-7")
		answer, err := server.Client().Do(r)
		if err != nil {
			log.Print(err)
			return
		}
		answer.Body.Close()
		fmt.Printf("%s: %d %q\n", order, answer.StatusCode, answer.Header.Get("Location"))
	}
	// Output:
	// tea: 503 ""
	// tea: 201 "/orders/1"
	// tea: 201 "/orders/1"
	// coffee: 422 ""
}

// A prelude does what cannot be undone before the handler, and only when the handler will run. Here it
// fails without having reached the bank, and says so, so that the retry need not wait.
func ExamplePrelude() {
	once, err := idempotency.New(idempotency.Config{
		Dialect: idempotency.Stripe(),
		Store:   idempotency.NewMemoryStore(0),
		Scope:   func(*http.Request) string { return "the authenticated caller" },
	})
	if err != nil {
		log.Fatal(err)
	}
	calls := 0
	charge := func(ctx context.Context) error {
		if calls++; calls == 1 {
			idempotency.End(ctx, idempotency.Release)
			return fmt.Errorf("the bank refused connection %d", calls)
		}
		fmt.Println("the card is charged")
		return nil
	}
	record := once(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) }))
	pay := func(w http.ResponseWriter, r *http.Request) {
		record.ServeHTTP(w, r.WithContext(idempotency.WithPrelude(r.Context(), charge)))
	}

	for range 3 {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/payments", nil)
		r.Header.Set("Idempotency-Key", "payment-7")
		pay(w, r)
		fmt.Println(w.Code, w.Header().Values("Idempotent-Replayed"))
	}
	// Output:
	// 503 []
	// the card is charged
	// 201 []
	// 201 [true]
}
