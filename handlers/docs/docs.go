// Package docs serves the specs, and Swagger UI to browse them, all from the binary. None of it needs a token.
package docs

import (
	"net/http"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/swaggest/swgui/v5emb"
	"sigs.k8s.io/yaml"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/problem"
)

// New serves the cloud API's spec.
func New(spec []byte) gateway.Surface {
	asJSON := sync.OnceValues(func() ([]byte, error) { return yaml.YAMLToJSON(spec) })
	router := chi.NewRouter()
	router.Use(middleware.GetHead)
	router.Get("/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(spec)
	})
	router.Get("/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		text, err := asJSON()
		if err != nil {
			problem.Write(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(text)
	})
	router.Mount("/docs", v5emb.New("Onceplane", "/openapi.yaml", "/docs/"))
	return gateway.Surface{Claims: gateway.Under("/docs", "/openapi.yaml", "/openapi.json"), Handler: router}
}
