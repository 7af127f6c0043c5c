package console

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

const sandboxesPerPage = 10

type startView struct {
	*frame
	Server    Config
	Started   time.Time
	Sandboxes *core.Page[*sandbox.Sandbox]
}

func drawStart(f *frame) error {
	q := core.Query{Cursor: f.Asked("cursor"), Limit: sandboxesPerPage}
	sandboxes, err := f.console.Sandboxes.List(q, core.NewestFirst, f.Asked("find"))
	if err != nil {
		return err
	}
	// The chosen sandbox and the default one head the list, wherever they would fall.
	if f.Asked("find") == "" {
		pinned := []*sandbox.Sandbox{f.Sandbox}
		if f.Sandbox.ID != store.DefaultSandbox {
			fallback, err := f.console.Sandboxes.Get(store.DefaultSandbox)
			if err != nil {
				return err
			}
			pinned = append(pinned, fallback)
		}
		isPinned := func(s *sandbox.Sandbox) bool { return s.ID == f.Sandbox.ID || s.ID == store.DefaultSandbox }
		sandboxes.Items = slices.Concat(pinned, slices.DeleteFunc(sandboxes.Items, isPinned))
	}
	return render(f, "start.html", startView{f, f.console.Config, f.console.started, sandboxes})
}

// Used reports whether a sandbox's journal has any request.
func (startView) Used(s *sandbox.Sandbox) bool {
	return len(s.Journal.List(journal.Filter{Limit: 1})) > 0
}

// Env is the sandbox's credentials, as commands for a shell.
func (v startView) Env() string {
	env := v.Sandbox.Env(v.BaseURL)
	names := slices.Sorted(maps.Keys(env))
	builtin := v.Sandbox.OwnEnv(v.BaseURL)
	rank := func(name string) int {
		switch {
		case builtin[name] == "": // it leads to the user's APIs
			return 0
		case strings.HasPrefix(name, "ONCEPLANE_"):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	var lines []string
	for _, name := range names {
		lines = append(lines, "export "+name+"="+shellescape.Quote(env[name]))
	}
	return strings.Join(lines, "\n")
}

// Curl is a keyed create in the sandbox, which retries if its response is lost. A key lives for a day, so this one
// has the date on the sandbox's clock, and has never expired when it is shown.
func (f *frame) Curl() string {
	return fmt.Sprintf(`curl --retry 2 --retry-all-errors \
  %s \
  -H %s \
  -H 'Content-Type: application/json' \
  -H 'Idempotency-Key: volume-%s' \
  -d '{"name": "data", "size_gb": 10}'`,
		shellescape.Quote(f.BaseURL+"/api/v1/scopes/"+f.Sandbox.Project+"/volume/volumes"),
		shellescape.Quote("Authorization: Bearer "+f.Sandbox.Token),
		f.Sandbox.Now().Format(time.DateOnly))
}

func (c *console) createSandbox(w http.ResponseWriter, r *http.Request) {
	sandbox, err := c.Sandboxes.Create(sandbox.Settings{})
	if err != nil {
		c.newFrame(w, r).fail(err)
		return
	}
	redirect(w, r, "/?sandbox="+sandbox.ID)
}
