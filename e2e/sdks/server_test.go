//go:build unix

package sdks_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

// An api is the part of a vendor's API that one client uses: it makes a thing, and reads it back.
type api struct {
	// create and read are each "METHOD /path", or an X-Amz-Target. read may have {id}.
	create, read string
	// status and contentType are those of a create's answer.
	status      int
	contentType string
	// id is the format of an id, for a number.
	id string
	// answer is the body of both answers, with {id} and {name}.
	answer string
	// parse returns a create's name, and its idempotency key if the API takes one.
	parse func(*http.Request) (name, key string, err error)
}

var stripeAPI = api{
	create: "POST /v1/customers", read: "GET /v1/customers/{id}", status: http.StatusOK, contentType: "application/json",
	id:     "cus_NffrFe%d",
	answer: `{"id": "{id}", "object": "customer", "created": 1680893993, "livemode": false, "metadata": {}, "name": "{name}"}`,
	parse: func(r *http.Request) (string, string, error) {
		err := r.ParseForm()
		return r.PostForm.Get("name"), r.Header.Get("Idempotency-Key"), err
	},
}

var secretsManagerAPI = api{
	create: "secretsmanager.CreateSecret", read: "secretsmanager.DescribeSecret", status: http.StatusOK,
	contentType: "application/x-amz-json-1.1",
	id:          "arn:aws:secretsmanager:us-east-1:123456789012:secret:example-%d",
	answer:      `{"ARN": "{id}", "Name": "{name}"}`,
	parse: func(r *http.Request) (string, string, error) {
		var body struct{ Name, ClientRequestToken string }
		err := json.NewDecoder(r.Body).Decode(&body)
		return body.Name, body.ClientRequestToken, err
	},
}

var squareAPI = api{
	create: "POST /v2/payments", read: "GET /v2/payments/{id}", status: http.StatusOK, contentType: "application/json",
	id: "R2B3Z8WMVt3EAmzYWLZvz%d",
	answer: `{"payment": {"id": "{id}", "status": "COMPLETED", "amount_money": {"amount": 100, "currency": "USD"},
		"location_id": "L88917AVBK2S5", "note": "{name}"}}`,
	parse: func(r *http.Request) (string, string, error) {
		var body struct {
			Note string
			Key  string `json:"idempotency_key"`
		}
		err := json.NewDecoder(r.Body).Decode(&body)
		return body.Note, body.Key, err
	},
}

var hetznerAPI = api{
	create: "POST /v1/floating_ips", read: "GET /v1/floating_ips/{id}", status: http.StatusCreated, contentType: "application/json",
	id: "%d",
	answer: `{"floating_ip": {"home_location": {"id": 1, "name": "fsn1"}, "id": {id}, "description": "{name}", "type": "ipv4",
		"ip": "192.0.2.1"}, "action": null}`,
	parse: func(r *http.Request) (string, string, error) {
		var body struct{ Description string }
		err := json.NewDecoder(r.Body).Decode(&body)
		return body.Description, "", err
	},
}

var digitalOceanAPI = api{
	create: "POST /v2/droplets", read: "GET /v2/droplets/{id}", status: http.StatusAccepted, contentType: "application/json",
	id: "%d",
	answer: `{"droplet": {"image": {"id": 63663980, "slug": "debian-12-x64"}, "id": {id}, "name": "{name}", "status": "new"},
		"links": {"actions": [{"id": 7{id}, "rel": "create"}]}}`,
	parse: nameAndNoKey,
}

var openAIAPI = api{
	create: "POST /v1/vector_stores", read: "GET /v1/vector_stores/{id}", status: http.StatusOK, contentType: "application/json",
	id:     "vs_abc%d",
	answer: `{"id": "{id}", "object": "vector_store", "created_at": 1699061776, "name": "{name}", "status": "completed"}`,
	parse:  nameAndNoKey,
}

func nameAndNoKey(r *http.Request) (string, string, error) {
	var body struct{ Name string }
	err := json.NewDecoder(r.Body).Decode(&body)
	return body.Name, "", err
}

// A server keeps what is made, and so knows the truth that a check has to work out from the wire.
type server struct {
	api
	t   *testing.T
	url string

	mu     sync.Mutex
	names  map[string]string // by id
	idsFor map[string]string // by idempotency key
}

func serve(t *testing.T, a api) *server {
	s := &server{api: a, t: t, names: map[string]string{}, idsFor: map[string]string{}}
	listening := httptest.NewServer(s)
	t.Cleanup(listening.Close)
	s.url = listening.URL
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id, status := s.find(r)
	if id == "" {
		s.t.Errorf("the server has no answer to %s %s", r.Method, r.URL)
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", s.contentType)
	w.WriteHeader(status)
	_, _ = strings.NewReplacer("{id}", id, "{name}", s.names[id]).WriteString(w, s.answer)
}

// find returns the thing that a request makes or reads.
func (s *server) find(r *http.Request) (id string, status int) {
	call := cmp.Or(r.Header.Get("X-Amz-Target"), r.Method+" "+r.URL.Path)
	if call == s.create {
		return s.add(r), s.status
	}
	body, err := io.ReadAll(r.Body)
	assert.NoError(s.t, err)
	for id := range s.names {
		if call == strings.ReplaceAll(s.read, "{id}", id) && strings.Contains(call+string(body), id) {
			return id, http.StatusOK
		}
	}
	return "", http.StatusNotFound
}

// add makes a thing, unless the request's key has made one already.
func (s *server) add(r *http.Request) (id string) {
	name, key, err := s.parse(r)
	assert.NoError(s.t, err)
	if id, known := s.idsFor[key]; known && key != "" {
		return id
	}
	id = fmt.Sprintf(s.id, 31644400+len(s.names))
	s.names[id], s.idsFor[key] = name, id
	return id
}

// duplicates returns the ids of each run that made more than one thing. A client picks one new name in each run.
func (s *server) duplicates() [][]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	byRun := map[string][]string{}
	for id, name := range s.names {
		byRun[name] = append(byRun[name], id)
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(byRun)), func(ids []string) bool { return len(ids) == 1 })
}
