// Package console serves the pages in which people watch a sandbox: its timeline, state, topology, contract
// report and controls. They are html/template over resources/sandbox, the same service that the admin API calls, and
// they work without their one script, which keeps them up to date.
package console

import (
	_ "embed" // for the styles and the script
	"html/template"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/handlers/docs"
	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/internal/theme"
	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/resources/sandbox"
)

var (
	//go:embed web/console.css
	style string
	//go:embed web/topology.css
	topologyStyle string
	//go:embed web/console.js
	script string
)

// Config sets up the console.
type Config struct {
	Sandboxes *sandbox.Manager
	// Token is the admin token. Unless it is empty, a visitor must sign in with it.
	Token string
	// The rest is for the start page. Storage ends the sentence "State is kept in".
	Specs   []docs.Spec
	Storage string
	Exposed bool
}

type console struct {
	Config
	started   time.Time
	templates func() *template.Template // parsed on first use
}

// New returns the console, which claims / and all below /console.
func New(cfg Config) gateway.Surface {
	c := &console{Config: cfg, started: time.Now(), templates: sync.OnceValue(parseTemplates)}
	router := page.NewRouter()
	router.Get("/console/assets/icon.svg", page.Icon())
	router.Get("/console/assets/console.css", page.File(page.CSS, theme.CSS(), timeline.Style(), style, topologyStyle))
	router.Get("/console/assets/console.js", page.File(page.JavaScript, script))
	router.Get("/console", goHome)
	router.Get("/console/sign-in", goHome)
	router.Post("/console/sign-in", c.signIn)
	router.Post("/console/sign-out", c.signOut)
	router.Group(func(r chi.Router) {
		r.Use(c.guard)
		r.Get("/", c.inSandbox(screen{tab: "start", title: "Start", stale: stateStale, draw: drawStart}.show))
		r.Post("/console/sandboxes", c.createSandbox)
		for _, s := range screens() {
			r.Get("/console/{sandbox}/"+s.path, c.inSandbox(s.show))
		}
		r.Post("/console/{sandbox}/controls", c.inSandbox(control))
		r.Get("/console/{sandbox}/save", c.inSandbox(save))
		r.Post("/console/{sandbox}/load", c.inSandbox(load))
		r.Post("/console/{sandbox}/copy", c.inSandbox(copySandbox))
	})
	below := gateway.Under("/console")
	return gateway.Surface{
		Claims:  func(r *http.Request) bool { return r.URL.Path == "/" || below(r) },
		Handler: admin.SameOrigin(router),
	}
}

// Operations end, keys age, webhooks are delivered and other replicas write, all without a request here.
const stateStale = 2 * time.Second

// screens are a sandbox's pages.
func screens() []screen {
	return []screen{
		{path: "timeline", tab: "timeline", title: "Timeline", draw: drawTimeline},
		{path: "state", tab: "state", title: "Resources", stale: stateStale, draw: drawResources},
		{path: "operations", tab: "state", title: "Operations", stale: stateStale, draw: drawList(operations)},
		{path: "keys", tab: "state", title: "Keys", stale: stateStale, draw: drawList(keys)},
		{path: "outbox", tab: "state", title: "Outbox", stale: stateStale, draw: drawList(messages)},
		{path: "resource", tab: "state", title: "Resource", stale: stateStale, draw: drawResource},
		{path: "topology", tab: "topology", title: "Topology", stale: stateStale, draw: drawTopology},
		{path: "contract", tab: "contract", title: "Contract", draw: drawContract},
		{path: "find", title: "Search", draw: drawFind},
		controlsScreen(nil),
	}
}

func goHome(w http.ResponseWriter, r *http.Request) { redirect(w, r, "/") }

func redirect(w http.ResponseWriter, r *http.Request, path string) {
	http.Redirect(w, r, page.Root(r)+path, http.StatusSeeOther)
}
