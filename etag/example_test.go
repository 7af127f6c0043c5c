package etag_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/onceplane/onceplane/etag"
)

// A counter is a resource that GET reads and POST raises.
type counter struct {
	mu      sync.Mutex // covers both the check and the write, so that one of many writers wins
	version int64
}

func (c *counter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()

	conditions, err := etag.Parse(r)
	if err == nil {
		conditions.Required = r.Method == http.MethodPost
		err = conditions.Check(etag.New(r.URL.Path, c.version))
	}
	if err == nil && r.Method == http.MethodPost {
		c.version++
	}
	w.Header().Set("ETag", string(etag.New(r.URL.Path, c.version)))
	if refusal, ok := errors.AsType[*etag.Error](err); ok {
		http.Error(w, refusal.Detail, refusal.Status) // net/http sends no body with a 304
		return
	}
	fmt.Fprint(w, c.version)
}

func send(server *httptest.Server, method, header, tag string) (status int, current string) {
	r, _ := http.NewRequest(method, server.URL+"/counter", nil)
	if header != "" {
		r.Header.Set(header, tag)
	}
	answer, err := server.Client().Do(r)
	if err != nil {
		log.Panic(err)
	}
	defer answer.Body.Close()
	return answer.StatusCode, answer.Header.Get("ETag")
}

func Example() {
	server := httptest.NewServer(&counter{})
	defer server.Close()

	_, tag := send(server, http.MethodGet, "", "")
	for _, step := range [][2]string{
		{http.MethodGet, "If-None-Match"},
		{http.MethodPost, ""},
		{http.MethodPost, "If-Match"},
		{http.MethodPost, "If-Match"},
	} {
		status, _ := send(server, step[0], step[1], tag)
		fmt.Println(status, http.StatusText(status))
	}
	// Output:
	// 304 Not Modified
	// 428 Precondition Required
	// 200 OK
	// 412 Precondition Failed
}
