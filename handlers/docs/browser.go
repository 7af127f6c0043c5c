package docs

import (
	"cmp"
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// settings are what the page and its script are told.
type settings struct {
	Root    string                   `json:"root"`
	Specs   []Spec                   `json:"specs"`
	Shown   Spec                     `json:"shown"`
	Classes map[string]journal.Class `json:"classes"`
	// Sandbox is the id of the chosen one. Project and Credentials are its own, if the visitor may have them.
	Sandbox     string            `json:"sandbox"`
	Label       string            `json:"-"` // what the page calls it
	Project     string            `json:"project"`
	Credentials *core.Credentials `json:"credentials"`
	// UserSpecs are the names of the user's among Specs. UserAPI is nil unless one of them is shown.
	UserSpecs []string `json:"userSpecs"`
	UserAPI   *userAPI `json:"userAPI"`
	// WithoutSpec names the user's APIs that have none, to a visitor who may use the sandbox.
	WithoutSpec []string `json:"-"`
}

func (s settings) JSON() (string, error) {
	text, err := json.Marshal(s)
	return string(text), err
}

// Link is an address that keeps the chosen sandbox. The API may be empty.
func (s settings) Link(path, api string) string {
	query := url.Values{}
	if api != "" {
		query.Set("api", api)
	}
	if s.Sandbox != store.DefaultSandbox {
		query.Set("sandbox", s.Sandbox)
	}
	return strings.TrimSuffix(s.Root+path+"?"+query.Encode(), "?")
}

func (cfg Config) browser() http.HandlerFunc {
	parse := sync.OnceValue(func() *template.Template { return template.Must(template.New("docs").Parse(pageText)) })
	return func(w http.ResponseWriter, r *http.Request) {
		s, err := cfg.settingsFor(r)
		if err != nil {
			page.Fail(w, r, err)
			return
		}
		page.Render(w, r, http.StatusOK, parse(), s)
	}
}

func (cfg Config) settingsFor(r *http.Request) (*settings, error) {
	name := r.URL.Query().Get("api")
	specs, err := cfg.specsFor(r, name)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(specs, func(s Spec) bool { return s.Name == name || name == "" })
	if i < 0 {
		return nil, refusal.NotFound.Errorf("There is no API named %q. Choose one at /docs.", refusal.Excerpt(name))
	}
	s := &settings{Root: page.Root(r), Specs: specs, Shown: specs[i], Classes: map[string]journal.Class{}, Sandbox: chosen(r)}
	for _, op := range cfg.Operations() {
		if !op.UserAPI {
			s.Classes[op.ID] = cmp.Or(op.Class, "read")
		}
	}
	for _, spec := range specs {
		if spec.isUsers() {
			s.UserSpecs = append(s.UserSpecs, spec.Name)
		}
	}
	sandbox, err := cfg.sandbox(r)
	if err != nil {
		return nil, err
	}
	if sandbox != nil {
		s.Sandbox = sandbox.ID // the address may have its name
		s.Label = sandbox.Label()
		s.Project = sandbox.Project
		s.Credentials = new(core.CredentialsOf(sandbox.Sandbox))
		s.WithoutSpec = withoutSpec(sandbox)
	}
	if s.Shown.isUsers() {
		s.UserAPI, err = describeUserAPI(r, s.Shown.API, sandbox)
	}
	return s, err
}

func chosen(r *http.Request) string {
	return cmp.Or(r.URL.Query().Get("sandbox"), store.DefaultSandbox)
}

func (cfg Config) sandbox(r *http.Request) (*sandbox.Sandbox, error) {
	if cfg.Sandbox == nil {
		return nil, nil
	}
	return cfg.Sandbox(r, chosen(r))
}
