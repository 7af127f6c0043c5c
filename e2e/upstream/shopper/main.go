// Command shopper places an order and then sends a mail. Its flags say how it retries. The tests draw them at random.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"os"
	"strings"
	"time"
)

var (
	keys    = flag.String("keys", "none", "none, kept or changed")
	retries = flag.String("retries", "request", "what it sends again: the request, the whole job, or only what was refused")
	nonce   = flag.Bool("nonce", false, "put a new id in the body of each attempt")
	timeout = flag.Duration("timeout", time.Minute, "how long the first attempt at each write waits")

	execution = rand.Text()
	sent      = map[string]bool{}
)

const attempts = 5

func main() {
	flag.Parse()
	for range attempts {
		if write("/orders") && write("/mails") {
			return
		}
		if *retries != "job" {
			break
		}
	}
	os.Exit(1)
}

func write(path string) bool {
	for range attempts {
		status := attempt(path)
		refused := status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests
		switch {
		case status/100 == 2:
			return true
		case *retries == "job", *retries == "refused" && !refused:
			return false
		}
	}
	return false
}

// attempt returns 0 if no whole response came.
func attempt(path string) int {
	body := `{"amount": 5}`
	if *nonce {
		body = fmt.Sprintf(`{"amount": 5, "try_id": %q}`, rand.Text())
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if !sent[path] {
		sent[path] = true
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
			WroteRequest: func(httptrace.WroteRequestInfo) { time.AfterFunc(*timeout, cancel) },
		})
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("ONCEPLANE_API_URL")+path, strings.NewReader(body))
	if err != nil {
		return 0
	}
	request.Header.Set("X-Execution", execution)
	switch *keys {
	case "kept":
		request.Header.Set("Idempotency-Key", execution+path)
	case "changed":
		request.Header.Set("Idempotency-Key", rand.Text())
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0
	}
	return response.StatusCode
}
