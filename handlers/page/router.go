package page

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/onceplane/onceplane/internal/refusal"
)

// NewRouter returns a router that takes HEAD for GET, ignores a trailing slash, and answers an unknown
// route or method by [Fail].
func NewRouter() *chi.Mux {
	router := chi.NewRouter()
	router.Use(middleware.StripSlashes, middleware.GetHead)
	router.NotFound(notFound)
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		allowed := allowedMethods(router, cmp.Or(chi.RouteContext(r.Context()).RoutePath, r.URL.Path))
		if allowed == "" { // chi comes here for any path when it does not know the method
			notFound(w, r)
			return
		}
		w.Header().Set("Allow", allowed)
		Fail(w, r, refusal.MethodNotAllowed.Errorf("This path takes %s, not %s.", allowed, refusal.Excerpt(r.Method)))
	})
	return router
}

// allowedMethods is the value of an Allow header.
func allowedMethods(router *chi.Mux, path string) string {
	var allowed []string
	if router.Find(chi.NewRouteContext(), http.MethodGet, path) != "" {
		allowed = append(allowed, http.MethodGet, http.MethodHead)
	}
	if router.Find(chi.NewRouteContext(), http.MethodPost, path) != "" {
		allowed = append(allowed, http.MethodPost)
	}
	return strings.Join(allowed, ", ")
}

func notFound(w http.ResponseWriter, r *http.Request) {
	Fail(w, r, refusal.NotFound.Errorf(
		"There is no route %q. The console is at /, and the routes are at /docs.", refusal.Excerpt(r.URL.Path)))
}
