package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

// A setback is a failure after which another attempt may succeed.
type setback struct {
	error
	retryAfter time.Duration // the least that the server asks to wait
}

// retry calls attempt until it succeeds, fails for good, or has had six tries. The waits double, with some
// randomness so that many clients do not all come back at once.
func retry(attempt func() error) error {
	backoff := 50 * time.Millisecond
	for try := 1; ; try++ {
		err := attempt()
		s, again := errors.AsType[setback](err)
		if !again || try == 6 {
			return err
		}
		time.Sleep(max(s.retryAfter, backoff+rand.N(backoff)))
		backoff *= 2
	}
}

type request struct {
	method, path, body string
	key, ifMatch       string // sent if they are set
	etag               string // of the last response
}

// send makes one attempt, and decodes the response into result.
func (r *request) send(result any) error {
	url := os.Getenv("ONCEPLANE_URL") + "/api/v1/scopes/" + os.Getenv("ONCEPLANE_PROJECT") + r.path
	req, err := http.NewRequest(r.method, url, strings.NewReader(r.body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+os.Getenv("ONCEPLANE_TOKEN"))
	req.Header.Set("Content-Type", "application/json")
	if r.key != "" {
		req.Header.Set("Idempotency-Key", r.key)
	}
	if r.ifMatch != "" {
		req.Header.Set("If-Match", r.ifMatch)
	}

	client := http.Client{Timeout: 30 * time.Second}
	response, err := client.Do(req)
	if err != nil {
		return setback{error: err} // the work may or may not have been done
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return refusal(response)
	}
	if err := json.NewDecoder(response.Body).Decode(result); err != nil {
		return setback{error: err} // the response was cut short
	}
	r.etag = response.Header.Get("ETag")
	return nil
}

// refusal reads an error. A 412 is a setback too, since the attempt that follows it starts with a read.
func refusal(response *http.Response) error {
	var problem struct {
		Detail    string `json:"detail"`
		Retryable bool   `json:"retryable"` // as on a 429, or a 409 while the first attempt still runs
	}
	_ = json.NewDecoder(response.Body).Decode(&problem) // a gateway's error may not be JSON
	err := fmt.Errorf("%s: %s", response.Status, problem.Detail)
	if !problem.Retryable && response.StatusCode != http.StatusPreconditionFailed && response.StatusCode < 500 {
		return err
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return setback{err, time.Duration(seconds) * time.Second}
}
