package console

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/lab"
)

// versionHeader is how an open page says which version it has. If that is still current it gets a 204, which
// costs one read of the sandbox's row. So no request stays open, and with no page open nothing runs.
const versionHeader = "Onceplane-Version"

// A screen is one of the console's pages.
type screen struct {
	// path follows the sandbox's address, and tab is the one of the bar under which the screen is found.
	path, tab, title string
	// stale is how soon the screen is drawn again though no request has come, or 0 for never.
	stale time.Duration
	draw  func(*frame) error
}

// A frame is one drawing of a screen: what the layout shows, and what a screen's own view starts from.
type frame struct {
	Title, Tab, Path string
	Root, BaseURL    string
	// Source is the address from which the page updates itself, if it does, and Version is what it shows.
	Source, Version string
	SignedIn        bool
	Sandbox         *lab.Sandbox
	Query           url.Values
	// Problem says why what the visitor asked for was not done.
	Problem string

	console *console
	w       http.ResponseWriter
	r       *http.Request
	status  int
}

func (c *console) newFrame(w http.ResponseWriter, r *http.Request) *frame {
	return &frame{
		Root: page.Root(r), BaseURL: gateway.VisitFrom(r.Context()).BaseURL, SignedIn: c.Token != "" && c.admits(r), Query: r.URL.Query(),
		console: c, w: w, r: r, status: http.StatusOK,
	}
}

func (c *console) show(s screen) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { c.newFrame(w, r).show(s) }
}

func (f *frame) show(s screen) {
	var err error
	if f.Sandbox, err = f.findSandbox(); err != nil {
		f.fail(err)
		return
	}
	f.Title, f.Tab, f.Path = s.title, s.tab, s.path
	if f.Version = f.version(s); f.r.Header.Get(versionHeader) == f.Version {
		f.w.WriteHeader(http.StatusNoContent)
		return
	}
	f.Source = f.Root + f.r.URL.RequestURI()
	if err := s.draw(f); err != nil {
		f.fail(err)
	}
}

func (f *frame) findSandbox() (*lab.Sandbox, error) {
	return f.console.Lab.Sandbox(cmp.Or(chi.URLParam(f.r, "sandbox"), f.Query.Get("sandbox"), db.DefaultSandbox))
}

// version changes whenever the screen may have. It is taken before the screen is drawn, so a change in
// between costs one more drawing and is not missed.
func (f *frame) version(s screen) string {
	sandbox, hash := f.Sandbox, fnv.New64a()
	fmt.Fprintln(hash, f.console.started, sandbox.Journal.Revision(), sandbox.Epoch, sandbox.Advanced, sandbox.Writer)
	for _, armed := range sandbox.Faults.List() {
		fmt.Fprintln(hash, armed.ID, armed.Hits, armed.Held)
	}
	if s.stale > 0 {
		fmt.Fprintln(hash, time.Now().Truncate(s.stale))
	}
	return fmt.Sprintf("%x", hash.Sum64())
}

// render answers with a view, which embeds the frame.
func render[View any](f *frame, template string, view View) error {
	page.Render(f.w, f.r, f.status, f.console.templates().Lookup(template), view)
	return nil
}

// refuse has the frame show an error, in the words and with the status that the admin API would give.
func (f *frame) refuse(err error) {
	if problem.IsUnexpected(err) {
		gateway.VisitFrom(f.r.Context()).LogError(err)
	}
	p := problem.From(err)
	f.status, f.Problem = p.Status, p.Detail
}

func (f *frame) fail(err error) {
	f.refuse(err)
	f.Title, f.Sandbox, f.Source = http.StatusText(f.status), nil, ""
	_ = render(f, "error.html", f)
}

// At is the address of one of the sandbox's screens, with a query of names and values in turn.
func (f *frame) At(path string, query ...string) string {
	return withQuery(f.Root+"/console/"+f.Sandbox.ID+"/"+path, url.Values{}, query)
}

// Here is the page's own address, with its query changed.
func (f *frame) Here(query ...string) string {
	return withQuery(f.Root+f.r.URL.EscapedPath(), maps.Clone(f.Query), query)
}

func withQuery(address string, values url.Values, changes []string) string {
	for i := 0; i+1 < len(changes); i += 2 {
		values.Set(changes[i], changes[i+1])
	}
	maps.DeleteFunc(values, func(name string, _ []string) bool { return values.Get(name) == "" })
	return strings.TrimSuffix(address+"?"+values.Encode(), "?")
}

// Asked is a parameter of the query, without the space that pasting leaves around it.
func (f *frame) Asked(name string) string { return strings.TrimSpace(f.Query.Get(name)) }

// A pager leads to the pages of a list on either side. An address is empty where there is none.
type pager struct{ First, Next string }

// Pager takes the cursor of the next page.
func (f *frame) Pager(next string) (p pager) {
	if f.Asked("cursor") != "" {
		p.First = f.Here("cursor", "")
	}
	if next != "" {
		p.Next = f.Here("cursor", next)
	}
	return p
}
