package torture

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/onceplane/onceplane/resources/api"
)

type request struct {
	method, path, body string
	key, ifMatch       string
}

// A reply is a request's definite response.
type reply struct {
	Answer
	header http.Header
	// retried says that an earlier attempt's outcome is unknown.
	retried bool
}

// send repeats a request unchanged, each time to any replica, until its response is definite. That leaves out
// only a 503: no other 5xx is excused by a kill, so the audit gets to see it.
func (f *fleet) send(ctx context.Context, q request) (*reply, error) {
	retried := false
	for {
		base := f.replicas[rand.IntN(len(f.replicas))].url.Load()
		if base != nil {
			r, err := f.attempt(ctx, *base, q)
			if err == nil && r.Status != http.StatusServiceUnavailable {
				select {
				case f.answered <- struct{}{}:
				default:
				}
				r.retried = retried
				return r, nil
			}
			retried = true
		}
		if err := pause(ctx, 5*time.Millisecond); err != nil {
			return nil, fmt.Errorf("%s %s got no definite answer: %w", q.method, q.path, err)
		}
	}
}

func (f *fleet) attempt(ctx context.Context, base string, q request) (*reply, error) {
	r, err := http.NewRequestWithContext(ctx, q.method, base+"/api/v1/scopes/demo"+q.path, strings.NewReader(q.body))
	if err != nil {
		return nil, err
	}
	// On a reused connection the transport would resend a keyed request by itself.
	r.Close = true
	for name, value := range map[string]string{
		"Authorization": "Bearer " + f.token, "Content-Type": "application/json",
		"Idempotency-Key": q.key, "If-Match": q.ifMatch,
	} {
		if value != "" {
			r.Header.Set(name, value)
		}
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return &reply{Answer: Answer{Status: response.StatusCode, Body: string(body)}, header: response.Header}, err
}

// operation is the zero value if the response is not one.
func (a Answer) operation() (op api.Operation) {
	if a.Status == http.StatusAccepted {
		_ = json.Unmarshal([]byte(a.Body), &op)
	}
	return op
}

func list[T any](ctx context.Context, f *fleet, path string) (all []T, err error) {
	query := url.Values{"limit": {"1000"}}
	for {
		r, err := f.send(ctx, request{method: http.MethodGet, path: path + "?" + query.Encode()})
		if err != nil {
			return nil, err
		}
		var page struct {
			Items      []T    `json:"items"`
			NextCursor string `json:"next_cursor"`
		}
		if r.Status != http.StatusOK || json.Unmarshal([]byte(r.Body), &page) != nil {
			return nil, fmt.Errorf("GET %s: %d %s", path, r.Status, r.Body)
		}
		all = append(all, page.Items...)
		if page.NextCursor == "" {
			return all, nil
		}
		query.Set("cursor", page.NextCursor)
	}
}
