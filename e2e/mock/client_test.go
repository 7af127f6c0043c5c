package mock_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A reply is a whole response.
type reply struct {
	t      *testing.T
	status int
	header http.Header
	text   string
	body   any // nil unless it is JSON
}

// A client calls a mock, with a new connection each time, so that Go's transport resends nothing.
type client struct {
	t   *testing.T
	url string
}

// try takes headers as names and values in turn. A body is JSON, unless they say otherwise.
func (c client) try(method, path, body string, headers ...string) (reply, error) {
	r, err := http.NewRequestWithContext(c.t.Context(), method, c.url+strings.TrimPrefix(path, c.url), strings.NewReader(body))
	require.NoError(c.t, err)
	if r.Close = true; body != "" {
		r.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	value, _ := schema.Decode(text)
	return reply{c.t, response.StatusCode, response.Header, string(text), value}, err
}

func (c client) do(method, path, body string, headers ...string) reply {
	c.t.Helper()
	r, err := c.try(method, path, body, headers...)
	require.NoError(c.t, err)
	return r
}

func (c client) get(path string) reply {
	c.t.Helper()
	return c.do("GET", path, "")
}

func (r reply) is(status int) reply {
	r.t.Helper()
	require.Equal(r.t, status, r.status, r.text)
	return r
}

// value follows a path of members.
func (r reply) value(names ...string) any {
	value := r.body
	for _, name := range names {
		value = schema.AsObject(value)[name]
	}
	return value
}

// at is the scalar at a dotted path.
func (r reply) at(dotted string) string { return schema.Text(r.value(strings.Split(dotted, ".")...)) }

// each is one member of every item of the list at a path of members.
func (r reply) each(member string, list ...string) (all []string) {
	for _, item := range schema.AsList(r.value(list...)) {
		all = append(all, schema.Text(schema.AsObject(item)[member]))
	}
	return all
}
