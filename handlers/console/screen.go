package console

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"net/http"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// versionHeader is how an open page says which version it has. If that is still current it gets a 204, which
// costs one read of the sandbox's row. So no request stays open, and with no page open nothing runs.
const versionHeader = "Onceplane-Version"

// openHeader is how it names the rows that its reader has open, by their ids with spaces between. They stay on
// the page until they are closed.
const openHeader = "Onceplane-Open"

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
	// Address is where a GET finds the page, without the root. A form goes back to it.
	Address string
	// Source is the address from which the page updates itself, if it does, and Version is what it shows.
	Source, Version string
	SignedIn        bool
	Sandbox         *sandbox.Sandbox
	Query           url.Values
	// Problem says why what the visitor asked for was not done.
	Problem string

	chosen  string // the id of the sandbox, even if there is none such
	console *console
	w       http.ResponseWriter
	r       *http.Request
	status  int
}

func (c *console) newFrame(w http.ResponseWriter, r *http.Request) *frame {
	f := &frame{
		Root: page.Root(r), BaseURL: gateway.VisitFrom(r.Context()).BaseURL,
		SignedIn: c.Token != "", Query: r.URL.Query(),
		console: c, w: w, r: r, status: http.StatusOK,
	}
	f.setAddress(ownPage(r.URL.RequestURI(), "/"))
	return f
}

// inSandbox answers a request about the sandbox that its address names. An error becomes a page.
func (c *console) inSandbox(answer func(*frame) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f := c.newFrame(w, r)
		err := f.findSandbox()
		if err == nil {
			err = answer(f)
		}
		if err != nil {
			f.fail(err)
		}
	}
}

// show draws the screen, unless the visitor has its current version.
func (s screen) show(f *frame) error {
	f.Title = s.title
	f.Tab = s.tab
	f.Path = s.path
	f.Version = f.version(s)
	if f.r.Header.Get(versionHeader) == f.Version {
		f.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	f.Source = f.Root + f.r.URL.RequestURI()
	if f.Posted() {
		f.Source = f.Root + f.Address
	}
	return s.draw(f)
}

func (f *frame) findSandbox() (err error) {
	f.Sandbox, err = f.console.Sandboxes.Get(cmp.Or(chi.URLParam(f.r, "sandbox"), f.chosen))
	if err != nil {
		f.chosen = store.DefaultSandbox // so that the links lead to a page that exists
		return err
	}
	f.chosen = f.Sandbox.ID // the address may have its name
	return nil
}

// Posted reports whether the page is the response to a form, which a browser would offer to send again.
func (f *frame) Posted() bool { return f.r.Method == http.MethodPost }

// version changes whenever the screen may have. It is taken before the screen is drawn, so a change in
// between costs one more drawing and is not missed.
func (f *frame) version(s screen) string {
	sandbox := f.Sandbox
	hash := fnv.New64a()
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

// redirect answers a form. Like render, it cannot fail.
func (f *frame) redirect(path string) error {
	redirect(f.w, f.r, path)
	return nil
}

// refuse has the frame show an error, in the words and with the status that the admin API would give.
func (f *frame) refuse(err error) {
	if problem.IsUnexpected(err) {
		gateway.VisitFrom(f.r.Context()).LogError(err)
	}
	p := problem.From(err)
	f.status = p.Status
	f.Problem = p.Detail
}

func (f *frame) fail(err error) {
	f.refuse(err)
	f.Title = http.StatusText(f.status)
	f.Source = ""
	_ = render(f, "error.html", f)
}
