// Package docs serves the specs, and Swagger UI to browse them, all from the binary. Only the user's own spec needs
// a token.
package docs

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"sync"

	"github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/internal/theme"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/sandbox"
)

var (
	//go:embed web/docs.html
	pageText string
	//go:embed web/docs.css
	style string
	//go:embed web/*.js
	scripts embed.FS
)

// A Spec is one API's OpenAPI document.
type Spec struct {
	// Name is the API's in addresses: /docs?api=NAME and /docs/NAME.yaml.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Summary says in a line what one of our own APIs is.
	Summary string `json:"-"`
	// YAML is the document, for one of our own APIs.
	YAML string `json:"-"`
	// API is set in its place for an API of the user's, whose spec is served only as JSON. That needs [Config.Sandbox].
	API *userapi.API `json:"-"`
}

// Config sets up the pages.
type Config struct {
	// Specs are in the selector's order. The first that has YAML is also /openapi.yaml and /openapi.json.
	Specs []Spec
	// Operations gives the retry classes by which the server really works. A write that is not among them
	// names its own, as the class of its x-idempotency.
	Operations func() []*journal.Operation
	// PublicURL, unless it is empty, is the server that each spec names.
	PublicURL string
	// Sandbox gives "Try it out" its credentials and its journal. It returns nil if the visitor may not have them.
	Sandbox func(r *http.Request, id string) (*sandbox.Sandbox, error)
}

// New returns the spec browser and the specs' own routes.
func New(cfg Config) gateway.Surface {
	router := page.NewRouter()
	first := slices.IndexFunc(cfg.Specs, func(s Spec) bool { return !s.isUsers() })
	for i, spec := range cfg.Specs {
		if spec.isUsers() {
			router.Get("/docs/"+spec.Name+".json", cfg.serveUserSpec(spec.API.Spec))
			continue
		}
		text := servedAt(spec.YAML, cfg.PublicURL)
		asYAML := serveYAML(text)
		asJSON := serveJSON(text)
		router.Get("/docs/"+spec.Name+".yaml", asYAML)
		router.Get("/docs/"+spec.Name+".json", asJSON)
		if i == first {
			router.Get("/openapi.yaml", asYAML)
			router.Get("/openapi.json", asJSON)
		}
	}
	if slices.ContainsFunc(cfg.Specs, Spec.isUsers) {
		router.Post("/docs/execute", cfg.relay)
	}
	router.Get("/docs", cfg.browser())
	router.Get("/docs/outcome", cfg.outcome)
	router.Get("/docs/assets/icon.svg", page.Icon())
	// Swagger UI's styles go in the lowest layer, where any rule of ours outranks them.
	router.Get("/docs/assets/docs.css", page.File(page.CSS, `@import "swagger-ui.css" layer(vendor);`, theme.CSS(), style))
	names, _ := fs.Glob(scripts, "web/*.js") // the pattern is well formed
	for _, name := range names {
		text, _ := scripts.ReadFile(name)
		router.Get("/docs/assets/"+path.Base(name), page.File(page.JavaScript, string(text)))
	}
	swagger := swaggerFiles()
	router.Get("/docs/assets/swagger-ui.css", swagger)
	router.Get("/docs/assets/swagger-ui-bundle.js", swagger)
	return gateway.Surface{Claims: gateway.Under("/docs", "/openapi.yaml", "/openapi.json"), Handler: router}
}

func swaggerFiles() http.HandlerFunc {
	files := sync.OnceValue(func() http.Handler { return http.StripPrefix("/docs/assets", statigz.FileServer(static.FS)) })
	return func(w http.ResponseWriter, r *http.Request) {
		gateway.VisitFrom(r.Context()).LogAtDebug()
		files().ServeHTTP(w, r)
	}
}
