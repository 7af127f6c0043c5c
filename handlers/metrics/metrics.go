// Package metrics serves Prometheus metrics at /_onceplane/metrics. Of the other handlers it imports
// gateway, pipeline and problem.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

// Metrics are one server's. No label holds text of a client's, so the number of series is bounded.
type Metrics struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

// New returns metrics at zero.
func New() *Metrics {
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "onceplane_requests_total",
			Help: "Requests to the emulated APIs, by the journal's outcome and the status that was sent, or else decided.",
		}, []string{"api", "operation", "outcome", "status"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "onceplane_request_duration_seconds",
			Help:    "Time from a request's arrival until its response was ready.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 8),
		}, []string{"api", "operation"}),
	}
	m.registry.MustRegister(m.requests, m.durations,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Observe is a [pipeline.Shared.Observe]. The operation is empty if the request was refused before that was known.
func (m *Metrics) Observe(api, operation, outcome string, status int, took time.Duration) {
	m.requests.WithLabelValues(api, operation, outcome, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(api, operation).Observe(took.Seconds())
}

// Surface serves the metrics. Unless the token is empty, a scrape must bear it.
func (m *Metrics) Surface(token string) gateway.Surface {
	scrape := promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
	return gateway.Surface{
		Claims: gateway.Reads("/_onceplane/metrics"),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if token != "" && !core.SameSecret(pipeline.Bearer(r), token) {
				problem.Write(w, refusal.Unauthenticated.Errorf(`Metrics need the header "Authorization: Bearer TOKEN", with the admin token.`))
				return
			}
			scrape.ServeHTTP(w, r)
		}),
	}
}
