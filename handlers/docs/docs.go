// Package docs serves the specs, and Swagger UI to browse them, all from the binary. None of it needs a token.
package docs

import (
	"cmp"
	_ "embed" // for the page
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"sync"

	"github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"
	"sigs.k8s.io/yaml"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

var (
	//go:embed web/docs.html
	pageText string
	//go:embed web/docs.css
	style string
	//go:embed web/docs.js
	script string
	//go:embed web/retry.js
	retryScript string
	//go:embed web/sign.js
	signScript string
)

// A Spec is one API's OpenAPI document.
type Spec struct {
	// Name is the API's in addresses: /docs?api=NAME and /docs/NAME.yaml.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Summary says in a line what the API is.
	Summary string `json:"-"`
	YAML    string `json:"-"`
}

// Config sets up the pages.
type Config struct {
	// Specs are in the selector's order. The first is also /openapi.yaml and /openapi.json.
	Specs []Spec
	// Operations gives the retry classes by which the server really works. A write that is not among them
	// names its own, as the class of its x-idempotency.
	Operations func() []*journal.Operation
	// Token is the default sandbox's, from which "Try it out" gets its credentials. Anyone who can reach the
	// server can read it here, so leave it empty unless they may.
	Token string
}

// New returns the spec browser and the specs' own routes.
func New(cfg Config) gateway.Surface {
	router := page.NewRouter()
	for i, spec := range cfg.Specs {
		asYAML, asJSON := serveYAML(spec.YAML), serveJSON(spec.YAML)
		router.Get("/docs/"+spec.Name+".yaml", asYAML)
		router.Get("/docs/"+spec.Name+".json", asJSON)
		if i == 0 {
			router.Get("/openapi.yaml", asYAML)
			router.Get("/openapi.json", asJSON)
		}
	}
	router.Get("/docs", cfg.browser())
	router.Get("/docs/assets/icon.svg", page.Icon())
	// Swagger UI's styles go in the lowest layer, where any rule of ours outranks them.
	router.Get("/docs/assets/docs.css", page.File(page.CSS, `@import "swagger-ui.css" layer(vendor);`, page.Theme(), style))
	router.Get("/docs/assets/docs.js", page.File(page.JavaScript, script))
	router.Get("/docs/assets/retry.js", page.File(page.JavaScript, retryScript))
	router.Get("/docs/assets/sign.js", page.File(page.JavaScript, signScript))
	swagger := swaggerFiles()
	router.Get("/docs/assets/swagger-ui.css", swagger)
	router.Get("/docs/assets/swagger-ui-bundle.js", swagger)
	return gateway.Surface{Claims: gateway.Under("/docs", "/openapi.yaml", "/openapi.json"), Handler: router}
}

func serveYAML(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write([]byte(text))
	}
}

func serveJSON(text string) http.HandlerFunc {
	convert := sync.OnceValues(func() ([]byte, error) { return yaml.YAMLToJSON([]byte(text)) })
	return func(w http.ResponseWriter, _ *http.Request) {
		converted, err := convert()
		if err != nil {
			problem.Write(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(converted)
	}
}

func swaggerFiles() http.HandlerFunc {
	files := sync.OnceValue(func() http.Handler { return http.StripPrefix("/docs/assets", statigz.FileServer(static.FS)) })
	return func(w http.ResponseWriter, r *http.Request) {
		gateway.VisitFrom(r.Context()).LogAtDebug()
		files().ServeHTTP(w, r)
	}
}

// settings are what the page and its script are told.
type settings struct {
	Root        string                   `json:"root"`
	Specs       []Spec                   `json:"specs"`
	Shown       Spec                     `json:"shown"`
	Classes     map[string]journal.Class `json:"classes"`
	Credentials *core.Credentials        `json:"credentials"`
}

func (s settings) JSON() (string, error) {
	text, err := json.Marshal(s)
	return string(text), err
}

func (cfg Config) browser() http.HandlerFunc {
	parse := sync.OnceValue(func() *template.Template { return template.Must(template.New("docs").Parse(pageText)) })
	return func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Query().Get("api")
		i := slices.IndexFunc(cfg.Specs, func(s Spec) bool { return s.Name == name || name == "" })
		if i < 0 {
			problem.Write(w, refusal.NotFound.Errorf("There is no API named %q. Choose one at /docs.", refusal.Excerpt(name)))
			return
		}
		s := settings{Root: page.Root(r), Specs: cfg.Specs, Shown: cfg.Specs[i], Classes: map[string]journal.Class{}}
		for _, op := range cfg.Operations() {
			s.Classes[op.ID] = cmp.Or(op.Class, "read")
		}
		if cfg.Token != "" {
			s.Credentials = new(core.CredentialsOf(&db.Sandbox{ID: db.DefaultSandbox, Token: cfg.Token}))
		}
		page.Render(w, r, http.StatusOK, parse(), s)
	}
}
