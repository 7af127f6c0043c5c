package emulated

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5/middleware"

	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/handlers/grem"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

const mostStrays = 200

// strays are the requests that may have had a wrong path. Most of those are in no journal, since no API took them.
type strays struct {
	cloudSpec string

	mu        sync.Mutex
	requests  []stray
	documents []*spec.Document // loaded when the first is looked at
}

type stray struct{ method, path string }

func (s *strays) watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tracked := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(tracked, r)
		status := tracked.Status()
		request := stray{journal.Clip(r.Method), journal.Clip(r.URL.Path)}
		refused := status == http.StatusNotFound ||
			status == http.StatusMethodNotAllowed || status == http.StatusUnauthorized
		if !refused || request.path == "/" || strings.HasPrefix(request.path, "/_onceplane/") { // ROS, and the admin API
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if !slices.Contains(s.requests, request) {
			s.requests = append(s.requests[max(0, len(s.requests)-mostStrays):], request)
		}
	})
}

// take returns those since the last call that no API has a route for.
func (s *strays) take() (unknown []run.UnknownRoute) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.requests) > 0 && s.documents == nil {
		for _, text := range []string{s.cloudSpec, azure.Spec(), grem.Spec()} {
			if document, err := spec.Load([]byte(text)); err == nil { // the server could not run on one that does not load
				s.documents = append(s.documents, document)
			}
		}
	}
	for _, request := range s.requests {
		nearest, known := s.route(request)
		if !known {
			unknown = append(unknown, run.UnknownRoute{Request: request.method + " " + request.path, Nearest: nearest})
		}
	}
	s.requests = nil
	return unknown
}

func (s *strays) route(request stray) (nearest string, known bool) {
	r := &http.Request{Method: request.method, URL: &url.URL{Path: request.path}}
	var routes []string
	for _, document := range s.documents {
		if _, err := document.Match(r, http.Header{}); err == nil {
			return "", true
		}
		routes = append(routes, document.RouteNames()...)
	}
	return suggest.Route(request.method, request.path, routes), false
}
