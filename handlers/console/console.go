// Package console serves the pages in which people watch a sandbox: its timeline, state, topology, contract
// report and controls. They are html/template over resources/sandbox, the same service that the admin API calls, and they
// work without their one script, which keeps them up to date.
package console

import (
	"embed"
	"html/template"
	"net/http"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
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
	//go:embed web/*.html
	templateFiles embed.FS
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
		r.Get("/", c.show(startScreen()))
		r.Post("/console/sandboxes", c.createSandbox)
		for _, s := range append(stateScreens(), timelineScreen(), resourceScreen(), topologyScreen(), contractScreen(), findScreen(), controlsScreen()) {
			r.Get("/console/{sandbox}/"+s.path, c.show(s))
		}
		r.Post("/console/{sandbox}/controls", c.control)
		r.Get("/console/{sandbox}/save", c.save)
		r.Post("/console/{sandbox}/load", c.load)
		r.Post("/console/{sandbox}/copy", c.copySandbox)
	})
	below := gateway.Under("/console")
	return gateway.Surface{
		Claims:  func(r *http.Request) bool { return r.URL.Path == "/" || below(r) },
		Handler: admin.SameOrigin(router),
	}
}

func parseTemplates() *template.Template {
	t := template.New("").Funcs(template.FuncMap{
		"duration": timeline.Duration,
		"count": func(n int, noun string) string {
			return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
		},
		"clock":   func(t time.Time) string { return t.UTC().Format(time.DateTime) },
		"status":  statusMark,
		"shorten": timeline.Shorten,
		"words":   words,
	})
	return template.Must(template.Must(t.Parse(timeline.Templates())).ParseFS(templateFiles, "web/*.html"))
}

func goHome(w http.ResponseWriter, r *http.Request) { redirect(w, r, "/") }

func redirect(w http.ResponseWriter, r *http.Request, path string) {
	http.Redirect(w, r, page.Root(r)+path, http.StatusSeeOther)
}
