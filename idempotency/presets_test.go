package idempotency_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

func speaking(dialect idempotency.Dialect, handler func(http.ResponseWriter, *http.Request, int)) plan {
	return plan{Config: idempotency.Config{Dialect: dialect}, handler: handler}
}

func TestPresetsReplayEveryAnswerFor24Hours(t *testing.T) {
	for _, dialect := range []idempotency.Dialect{idempotency.IETF(), idempotency.Stripe()} {
		for _, status := range []int{201, 400, 402, 409, 500} {
			bubble(t, fmt.Sprint(dialect.Name, " ", status), func(t *testing.T) {
				s := newSite(t, speaking(dialect, answering(status)))
				s.gets(ask{key: `"k"`}, fmt.Sprint(status, " run 1"))
				elapse(24*time.Hour - time.Second)
				s.gets(ask{}, fmt.Sprint(status, " run 1"))
				elapse(time.Second)
				s.gets(ask{body: "[]"}, fmt.Sprint(status, " run 2"))
			})
		}
	}
}

func TestPresetsCoverTheirMethodsOnly(t *testing.T) {
	for method, runs := range map[string]struct{ ietf, stripe int }{
		"POST": {1, 1}, "PATCH": {1, 2}, "PUT": {2, 2}, "DELETE": {2, 2}, "GET": {2, 2},
	} {
		bubble(t, method, func(t *testing.T) {
			ietf, stripe := newSite(t, speaking(idempotency.IETF(), nil)), newSite(t, speaking(idempotency.Stripe(), nil))
			for range 2 {
				ietf.do(ask{method: method})
				stripe.do(ask{method: method})
			}
			ietf.ran(runs.ietf)
			stripe.ran(runs.stripe)
		})
	}
}

func TestIETFRefusalsAreProblemsThatLinkToTheDraft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		s := newSite(t, speaking(idempotency.IETF(), firstWaits(gate)))
		s.start(ask{})
		defer close(gate)
		for status, a := range map[int]ask{400: {keyless: true}, 409: {}, 422: {body: "[]"}} {
			var problem struct {
				Type, Title, Detail string
				Status              int
			}
			answer := s.do(a)
			require.NoError(t, json.Unmarshal([]byte(answer.body), &problem))
			assert.Equal(t, []int{status, status}, []int{answer.status, problem.Status})
			assert.Equal(t, "application/problem+json", answer.header.Get("Content-Type"))
			assert.Contains(t, problem.Type, "draft-ietf-httpapi-idempotency-key-header")
			assert.Contains(t, problem.Title, "Idempotency-Key")
			assert.NotEmpty(t, problem.Detail)
		}
		s.gets(ask{header: http.Header{"Idempotency-Key": {"a", "b"}}}, "400")
		s.ran(1)
	})
}

func TestIETFReplayNamesTheResultButSetsNoCookie(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, speaking(idempotency.IETF(), withHeaders))
		s.do(ask{})
		replay := s.do(ask{})
		for name, want := range map[string]string{"Location": "first", "ETag": "first", "Set-Cookie": "", "X-Other": ""} {
			assert.Equal(t, want, replay.header.Get(name), name)
		}
	})
}

func TestStripeMarksOnlyAReplay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, speaking(idempotency.Stripe(), nil))
		var marks []string
		for _, a := range []ask{{}, {}, {body: "[]"}, {keyless: true}, {keyless: true}} {
			marks = append(marks, s.do(a).header.Get("Idempotent-Replayed"))
		}
		assert.Equal(t, []string{"", "true", "", "", ""}, marks)
		s.ran(3)
	})
}

func TestStripeComparesParametersAndRefusesInItsOwnShape(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, line := make(chan struct{}), &cable{Store: idempotency.NewMemoryStore(0)}
		p := speaking(idempotency.Stripe(), firstWaits(gate))
		p.Store = line
		s := newSite(t, p)
		form := func(body string) ask {
			return ask{body: body, header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
		}
		refuses := func(a ask, want string) {
			var body struct {
				Error struct{ Type, Code, Message string }
			}
			answer := s.do(a)
			assert.NoError(t, json.Unmarshal([]byte(answer.body), &body))
			assert.Equal(t, want, strings.TrimSpace(fmt.Sprintln(answer.status, body.Error.Type, body.Error.Code)))
			assert.NotEmpty(t, body.Error.Message)
		}
		first := s.start(form("amount=5&tags[0]=a+b"))
		refuses(form("amount=5&tags[0]=a+b"), "409 invalid_request_error idempotency_key_in_use")
		close(gate)
		<-first
		refuses(form("amount=6&tags[0]=a+b"), "400 idempotency_error")
		s.gets(form("tags%5B0%5D=a%20b&amount=5"), "201 run 1")

		s.gets(ask{key: strings.Repeat("é", 255)}, "201 run 2")
		refuses(ask{key: strings.Repeat("k", 256)}, "400 invalid_request_error")
		line.cut.Store(true)
		refuses(ask{}, "503 api_error")
	})
}
