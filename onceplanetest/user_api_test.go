package onceplanetest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/onceplanetest"
)

func TestAClientOfAnUpstreamIsJudged(t *testing.T) {
	var orders atomic.Int32
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"id": %d}`, orders.Add(1)) }))
	defer shop.Close()
	order := func(cloud *onceplanetest.Cloud, body string) {
		for range 2 {
			if response, err := http.Post(cloud.APIURL+"/orders", "application/json", strings.NewReader(body)); err == nil {
				if response.Body.Close(); response.StatusCode == http.StatusOK {
					return
				}
			}
			cloud.Advance(time.Minute)
		}
		t.Error("the retry failed")
	}
	start := func(f onceplanetest.Fault) *onceplanetest.Cloud {
		cloud := onceplanetest.Start(t, onceplanetest.Upstream(shop.URL+"/v1"), onceplanetest.UpstreamKey("body:once"))
		f.Operation = "POST /v1/orders"
		cloud.Arm(f)
		return cloud
	}

	careless := start(onceplanetest.Fault{Kind: onceplanetest.DropAfter})
	order(careless, `{}`)
	verdict := careless.Verdict()
	require.Equal(t, onceplanetest.Fail, verdict.Result)
	assert.Contains(t, verdict.Findings[0].Message, `"1" and "2"`)
	careless.RequirePass("unsafe-retry:POST /v1/orders")

	keyed := start(onceplanetest.Fault{Kind: onceplanetest.ErrorDuring, Delay: time.Minute})
	order(keyed, `{"once": "k"}`)
	keyed.RequirePass()
	assert.EqualValues(t, 4, orders.Load(), "the request that was kept went ahead of its retry")

	patient := start(onceplanetest.Fault{Kind: onceplanetest.Unavailable, RetryAfter: time.Minute})
	order(patient, `{}`)
	patient.RequirePass() // it waited on the cloud's clock
}

func TestARetryThatMayHaveRunTwiceIsInconclusiveUntilAnOptionSettlesIt(t *testing.T) {
	var posts atomic.Int32
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"line": %d}`, posts.Add(1)) }))
	defer chat.Close()

	for want, options := range map[onceplanetest.Result][]onceplanetest.Option{
		onceplanetest.Inconclusive: nil,
		onceplanetest.Fail:         {onceplanetest.UpstreamID("body:line")},
		onceplanetest.Pass:         {onceplanetest.UpstreamIdempotent("POST /*")},
	} {
		cloud := onceplanetest.Start(t, append(options, onceplanetest.Upstream(chat.URL))...)
		cloud.Arm(onceplanetest.Fault{Operation: "POST /say", Kind: onceplanetest.ErrorAfter})
		for range 2 {
			response, err := http.Post(cloud.APIURL+"/say", "text/plain", strings.NewReader("hello"))
			require.NoError(t, err)
			response.Body.Close()
		}

		assert.Equal(t, want, cloud.Verdict().Result)
	}
}

func TestAClientOfASpecIsJudged(t *testing.T) {
	spec := filepath.Join(t.TempDir(), "jobs.yaml")
	require.NoError(t, os.WriteFile(spec, []byte(`
openapi: 3.0.3
paths:
  /jobs:
    post: {operationId: startJob, responses: &job {200: {content: {application/json: {schema: {properties: {id: {type: integer}, status: {enum: [queued, done]}}}}}}}}
  /jobs/{id}: {get: {responses: *job}}
  /jobs/ping: {post: {operationId: ping}}
  /jobs/search: {post: {operationId: searchJobs}}
`), 0o600))
	cloud := onceplanetest.Start(t, onceplanetest.Spec(spec), onceplanetest.OperationDelay(time.Hour),
		onceplanetest.UpstreamReads("ping"), onceplanetest.UpstreamWrites("search*"))
	call := func(method, path string) (job struct {
		ID     int
		Status string
	}) {
		r, err := http.NewRequestWithContext(t.Context(), method, cloud.APIURL+path, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(r)
		require.NoError(t, err)
		defer response.Body.Close()
		_ = json.NewDecoder(response.Body).Decode(&job) // some have no body
		return job
	}

	job := fmt.Sprint("/jobs/", call("POST", "/jobs").ID)
	assert.Equal(t, "queued", call("GET", job).Status)
	cloud.Advance(time.Hour)
	assert.Equal(t, "done", call("GET", job).Status)

	for _, c := range [][2]string{{"ping", "/jobs/ping"}, {"searchJobs", "/jobs/search"}} {
		cloud.Arm(onceplanetest.Fault{Operation: c[0], Kind: onceplanetest.ErrorAfter})
		call("POST", c[1])
		call("POST", c[1])
	}
	require.Equal(t, onceplanetest.Fail, cloud.Verdict().Result)
	cloud.RequirePass("unsafe-retry:searchJobs")
}
