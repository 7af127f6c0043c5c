package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"
)

// An api sends requests to the cloud API, and retries them.
type api struct {
	base, token string
	client      *http.Client
	bug         bug
}

func newAPI(planted bug) api {
	return api{
		base:   os.Getenv("ONCEPLANE_URL") + "/api/v1/scopes/" + os.Getenv("ONCEPLANE_PROJECT"),
		token:  os.Getenv("ONCEPLANE_TOKEN"),
		client: &http.Client{Timeout: 30 * time.Second},
		bug:    planted,
	}
}

type request struct {
	method, path string
	body         *spec
	key, ifMatch string

	sent io.Reader // the first attempt's body, which only bodyNotRewound keeps
}

func get(path string) *request { return &request{method: http.MethodGet, path: path} }

type response struct {
	status int
	etag   string
	body   []byte
}

// decode takes the results of a call, and reads the response's body.
func decode[T any](r response, err error) (T, error) {
	var value T
	if err == nil {
		err = json.Unmarshal(r.body, &value)
	}
	return value, err
}

// A failure is an attempt that did not succeed. Its status is 0 if no whole response came.
type failure struct {
	status     int
	message    string
	retryable  bool
	retryAfter time.Duration
}

func (f *failure) Error() string { return f.message }

func hasStatus(err error, status int) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.status == status
}

// retry calls attempt until it succeeds or fails for good. The waits double, and heed Retry-After.
func retry(attempt func() error) error {
	for wait := 20 * time.Millisecond; ; wait *= 2 {
		err := attempt()
		f, ok := errors.AsType[*failure](err)
		if !ok || !f.retryable || wait > 5*time.Second {
			return err
		}
		time.Sleep(max(wait, f.retryAfter))
	}
}

// call sends a request that is safe to repeat, with retries.
func (a api) call(r *request) (response, error) {
	var last response
	attempts := 0
	err := retry(func() (err error) {
		attempts++
		last, err = a.send(r)
		return err
	})
	if a.bug == retryLosesResult && attempts > 1 {
		return response{}, err
	}
	return last, err
}

// send makes one attempt.
func (a api) send(r *request) (response, error) {
	req, err := a.prepare(r)
	if err != nil {
		return response{}, err
	}
	resp, err := a.client.Do(req)
	if err != nil {
		return response{}, &failure{message: err.Error(), retryable: true}
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return response{}, &failure{message: "reading the response: " + err.Error(), retryable: a.bug != cutBodyIsFinal}
	}
	if resp.StatusCode >= http.StatusBadRequest {
		return response{}, a.refusal(resp, body)
	}
	return response{status: resp.StatusCode, etag: resp.Header.Get("ETag"), body: body}, nil
}

func (a api) prepare(r *request) (*http.Request, error) {
	var body io.Reader
	if r.body != nil {
		text, err := json.Marshal(r.body)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(text)
	}
	if a.bug == bodyNotRewound {
		if r.sent == nil {
			r.sent = body
		}
		body = r.sent
	}
	req, err := http.NewRequest(r.method, a.base+r.path, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+a.token)
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if r.ifMatch != "" {
		req.Header.Set("If-Match", r.ifMatch)
	}
	if r.key != "" {
		req.Header.Set("Idempotency-Key", r.key)
		if a.bug == keyPerAttempt {
			req.Header.Set("Idempotency-Key", rand.Text())
		}
	}
	return req, nil
}

// refusal reads an error response. A proxy's is not JSON, so the status alone must be enough to retry.
func (a api) refusal(resp *http.Response, body []byte) error {
	var problem struct {
		Detail, Reason string
		Retryable      bool
	}
	if err := json.Unmarshal(body, &problem); err != nil && a.bug == errorMustBeJSON {
		return err
	}
	if a.bug == inFlightIsFinal && problem.Reason == "key_in_flight" ||
		a.bug == volumeNotAwaited && problem.Reason == "resource_busy" {
		problem.Retryable = false
	}
	return &failure{
		status:     resp.StatusCode,
		message:    fmt.Sprintf("%s: %s", resp.Status, problem.Detail),
		retryable:  problem.Retryable || resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode >= 500,
		retryAfter: a.retryAfter(resp.Header.Get("Retry-After")),
	}
}

// retryAfter reads both forms of the header: seconds, and a date.
func (a api) retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	n, _ := strconv.Atoi(header) // no header asks for no wait
	if a.bug == retryAfterAsMS {
		return time.Duration(n) * time.Millisecond
	}
	return time.Duration(n) * time.Second
}
