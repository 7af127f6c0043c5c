package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
)

type request struct {
	method, path, body string
	key, ifMatch       string
	// patient turns the timeout off. Nothing could say whether a keyless call that timed out is still on its way.
	patient bool
}

func get(path string) request { return request{method: http.MethodGet, path: path} }

// A document has the fields that the client reads, of a resource, an operation or a page.
type document struct {
	ID, Name, Status, Description string
	Version                       int
	SizeGB                        int    `json:"size_gb"`
	ResourceID                    string `json:"resource_id"`
	Items                         []document
	NextCursor                    string `json:"next_cursor"`

	etag string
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

// retry calls attempt until it succeeds or fails for good.
func (c *client) retry(attempt func() error) error {
	for wait := 20 * time.Millisecond; ; wait *= 2 {
		err := attempt()
		f, ok := errors.AsType[*failure](err)
		if !ok || !f.retryable || !c.retries || wait > 10*time.Second {
			return err
		}
		time.Sleep(max(wait, f.retryAfter))
	}
}

// call sends a request that is safe to repeat, with retries.
func (c *client) call(r request) (d document, err error) {
	r = c.keyed(r)
	err = c.retry(func() error {
		d, err = c.send(r)
		return err
	})
	return d, err
}

// keyed adds or drops a write's key, as -keys says.
func (c *client) keyed(r request) request {
	switch {
	case c.keys == "all" && r.method != http.MethodGet && r.key == "":
		r.key = uuid.NewString()
	case c.keys == "posts" && r.method != http.MethodPost:
		r.key = ""
	}
	return r
}

// send makes one attempt.
func (c *client) send(r request) (document, error) {
	r = c.keyed(r)
	ctx := context.Background()
	if c.retries && !r.patient {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 4*time.Second)
		defer cancel()
	}
	url := os.Getenv("ONCEPLANE_URL") + "/api/v1/scopes/" + os.Getenv("ONCEPLANE_PROJECT") + r.path
	req, err := http.NewRequestWithContext(ctx, r.method, url, strings.NewReader(r.body))
	if err != nil {
		return document{}, err
	}
	req.Header.Set("Authorization", "Bearer "+os.Getenv("ONCEPLANE_TOKEN"))
	req.Header.Set("Content-Type", "application/json")
	for name, value := range map[string]string{"Idempotency-Key": r.key, "If-Match": r.ifMatch} {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return document{}, &failure{message: err.Error(), retryable: true}
	}
	defer resp.Body.Close()
	return read(resp)
}

func read(resp *http.Response) (document, error) {
	wait := retryAfter(resp.Header.Get("Retry-After"))
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return document{}, &failure{message: err.Error(), retryable: true, retryAfter: wait}
	}
	d := document{etag: resp.Header.Get("ETag")}
	switch {
	case resp.StatusCode == http.StatusNoContent:
		return d, nil
	case resp.StatusCode < http.StatusBadRequest:
		err := json.Unmarshal(body, &d)
		return d, err
	}
	var problem struct {
		Detail    string
		Retryable bool
	}
	_ = json.Unmarshal(body, &problem) // it may be a proxy's HTML, so the status alone must be enough to retry
	return document{}, &failure{
		status:     resp.StatusCode,
		message:    fmt.Sprintf("%s: %s", resp.Status, problem.Detail),
		retryable:  problem.Retryable || resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode >= 500,
		retryAfter: wait,
	}
}

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.Atoi(header) // no header asks for no wait
	return time.Duration(seconds) * time.Second
}
