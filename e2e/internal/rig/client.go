package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
)

// A Client calls one API, and fails its test on any answer that the spec does not allow.
type Client struct {
	T testing.TB
	// Base is the URL to which a path without a scheme is relative.
	Base  string
	Token string
	HTTP  *http.Client
}

// NewClient returns a client of a project.
func NewClient(t testing.TB, serverURL, project, token string) *Client {
	transport := &http.Transport{ExpectContinueTimeout: time.Minute}
	t.Cleanup(transport.CloseIdleConnections)
	return Cloud().Client(t, serverURL+"/api/v1/scopes/"+project, token, transport)
}

// Client returns a client of the contract's API.
func (c *Contract) Client(t testing.TB, base, token string, transport http.RoundTripper) *Client {
	return &Client{
		T: t, Base: base, Token: token, HTTP: &http.Client{Transport: c.Checking(t, transport), Timeout: time.Minute},
	}
}

// An Option changes a request before it is sent.
type Option func(*http.Request)

// Header replaces a header. With no value it removes it.
func Header(name string, values ...string) Option {
	return func(r *http.Request) { r.Header[http.CanonicalHeaderKey(name)] = values }
}

// Key sets Idempotency-Key.
func Key(key string) Option { return Header("Idempotency-Key", key) }

// NewKey is [Key] with a new UUID. Keep the option to send the same key again.
func NewKey() Option { return Key(uuid.NewString()) }

// IfMatch sets If-Match.
func IfMatch(tag string) Option { return Header("If-Match", tag) }

// Try sends a request with a JSON body, if there is one. It is safe in any goroutine.
func (c *Client) Try(method, path, body string, options ...Option) (*Answer, error) {
	if !strings.Contains(path, "://") {
		path = c.Base + path
	}
	r, err := http.NewRequestWithContext(c.T.Context(), method, path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Authorization", "Bearer "+c.Token)
	if body != "" {
		r.Header.Set("Content-Type", "application/json")
	}
	for _, option := range options {
		option(r)
	}
	response, err := c.HTTP.Do(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return &Answer{
		t: c.T, request: method + " " + path, Status: response.StatusCode, Header: response.Header, Body: text,
	}, err
}

// Do is [Client.Try] for a request that must get an answer.
func (c *Client) Do(method, path, body string, options ...Option) *Answer {
	c.T.Helper()
	answer, err := c.Try(method, path, body, options...)
	require.NoError(c.T, err)
	return answer
}

// Get sends a GET.
func (c *Client) Get(path string, options ...Option) *Answer {
	c.T.Helper()
	return c.Do(http.MethodGet, path, "", options...)
}

// Post sends a POST.
func (c *Client) Post(path, body string, options ...Option) *Answer {
	c.T.Helper()
	return c.Do(http.MethodPost, path, body, options...)
}

// Lose sends a POST that must get no whole answer.
func (c *Client) Lose(path, body string, options ...Option) {
	c.T.Helper()
	_, err := c.Try(http.MethodPost, path, body, options...)
	require.Error(c.T, err)
}

// Create posts under a new key, requires a 202 and returns the resource's id.
func (c *Client) Create(path, body string) string {
	c.T.Helper()
	return c.Post(path, body, NewKey()).Operation().ResourceID
}

// Read gets a path that must answer 200.
func Read[T any](c *Client, path string) T {
	c.T.Helper()
	return As[T](c.Get(path).Is(http.StatusOK))
}

// Count is the number of items on a list's first page of 1,000.
func (c *Client) Count(path string) int {
	c.T.Helper()
	return len(Read[struct{ Items []json.RawMessage }](c, path+"?limit=1000").Items)
}

// An Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

// Is requires a status.
func (a *Answer) Is(status int) *Answer {
	a.t.Helper()
	require.Equal(a.t, status, a.Status, "%s: %s", a.request, a.Body)
	return a
}

// As decodes an answer's body.
func As[T any](a *Answer) (value T) {
	a.t.Helper()
	require.NoError(a.t, json.NewDecoder(bytes.NewReader(a.Body)).Decode(&value), "%s: %s", a.request, a.Body)
	return value
}

// Operation requires a 202.
func (a *Answer) Operation() api.Operation {
	a.t.Helper()
	return As[api.Operation](a.Is(http.StatusAccepted))
}

// Problem requires an error with this status, and with this reason or, if it has none, this code.
func (a *Answer) Problem(status int, reasonOrCode string) refusal.Problem {
	a.t.Helper()
	p := As[refusal.Problem](a.Is(status))
	require.Equal(a.t, reasonOrCode, cmp.Or(p.Reason, p.Code), "%s: %s", a.request, a.Body)
	return p
}

// ETag requires the answer to have one.
func (a *Answer) ETag() string {
	a.t.Helper()
	require.NotEmpty(a.t, a.Header.Get("ETag"), "%s has no ETag", a.request)
	return a.Header.Get("ETag")
}
