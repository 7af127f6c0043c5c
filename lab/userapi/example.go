package userapi

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/openapi"
)

// An Example is a first request to an API, with which a newcomer can watch a retry.
type Example struct {
	// Operation is the name on which to arm a fault that hits the request.
	Operation string
	// Curl sends it, and sends it again if its response is lost.
	Curl string
	// IsOutline says that the reader must put in a path and a body, since no spec gives them.
	IsOutline bool
	// Writes is false if the spec has only a read to offer. HasKey says that the request has an idempotency key.
	Writes, HasKey bool
}

// Example returns one for the API at this URL. A key may expire in a day, so it has another for each date.
func (a *API) Example(url string, now time.Time) Example {
	key := uuid.NewSHA1(uuid.NameSpaceURL, []byte(now.Format(time.DateOnly))).String()
	var sample *openapi.Sample
	if a.Spec != nil {
		sample = a.Spec.Sample(key)
	}
	if sample == nil {
		header := http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {key}}
		curl := curlOf(http.MethodPost, url+"/YOUR/PATH", header, "{}")
		return Example{Operation: fault.EveryWrite, Curl: curl, IsOutline: true, Writes: true, HasKey: true}
	}
	return Example{
		Operation: a.Label.ID(sample.Name),
		Curl:      curlOf(sample.Method, url+sample.URL, sample.Header, sample.Body),
		Writes:    sample.Role.Writes(),
		HasKey:    sample.Key != nil,
	}
}

func curlOf(method, url string, header http.Header, body string) string {
	lines := []string{"curl --retry 2 --retry-all-errors -X " + shellescape.Quote(method), shellescape.Quote(url)}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		lines = append(lines, "-H "+shellescape.Quote(name+": "+header[name][0]))
	}
	if body != "" {
		lines = append(lines, "--data "+shellescape.Quote(body))
	}
	return strings.Join(lines, " \\\n  ")
}

// Purpose says what answers at the API's port, as the rest of a sentence. It has no secret.
func (a *API) Purpose() string {
	if a.IsUpstream() {
		return "forwards to " + secret.Hide(a.Description.Upstream)
	}
	return "serves " + a.Description.Spec
}
