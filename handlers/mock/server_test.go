package mock_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A client calls one mock.
type client struct {
	t   require.TestingT
	url string
}

// serve starts the mock of a spec of these paths. In them, JSON(schema) stands for a body.
func serve(t *testing.T, paths string) client {
	t.Helper()
	server, err := onceplane.New(onceplane.Config{Spec: writeSpec(t, paths)})
	require.NoError(t, err)
	t.Cleanup(func() { server.Close() })
	return client{t, server.APIURL()}
}

func writeSpec(t *testing.T, paths string) (file string) {
	t.Helper()
	paths = regexp.MustCompile(`JSON\((.*?)\)`).ReplaceAllString(paths, "{content: {application/json: {schema: $1}}}")
	file = filepath.Join(t.TempDir(), "spec.yaml")
	require.NoError(t, os.WriteFile(file, []byte("openapi: 3.1.0\npaths:"+paths), 0o600))
	return file
}

func start(t require.TestingT, dir, spec string) *onceplane.Server {
	file := filepath.Join(dir, "spec.yaml")
	require.NoError(t, os.WriteFile(file, []byte(spec), 0o600))
	server, err := onceplane.New(onceplane.Config{Spec: file})
	require.NoError(t, err)
	return server
}

// A reply is a whole response.
type reply struct {
	header http.Header
	text   string
	body   any // nil unless it is JSON
}

// do requires the status. The request is a method and a path or a URL. The headers are names and values in turn.
func (c client) do(status int, request, body string, headers ...string) reply {
	method, address, _ := strings.Cut(request, " ")
	if strings.HasPrefix(address, "/") {
		address = c.url + address
	}
	r, err := http.NewRequest(method, address, strings.NewReader(body)) //nolint:noctx // a property test has none
	require.NoError(c.t, err)
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(r)
	require.NoError(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	require.Equal(c.t, status, response.StatusCode, "%s %s: %s", request, body, text)
	value, _ := schema.Decode(text)
	return reply{response.Header, string(text), value}
}

func (c client) get(address string) reply { return c.do(http.StatusOK, "GET "+address, "") }

// value follows a dotted path of members, which may be empty.
func (r reply) value(dotted string) any {
	value := r.body
	for name := range strings.FieldsFuncSeq(dotted, func(r rune) bool { return r == '.' }) {
		value = schema.AsObject(value)[name]
	}
	return value
}

func (r reply) at(dotted string) string { return schema.Text(r.value(dotted)) }

// each is one member of every item of the body.
func (r reply) each(member string) (all []string) {
	for _, item := range schema.AsList(r.body) {
		all = append(all, reply{body: item}.at(member))
	}
	return all
}
