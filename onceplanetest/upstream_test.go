package onceplanetest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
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
