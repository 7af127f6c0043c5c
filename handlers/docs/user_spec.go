package docs

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// This file has the spec that --spec names. Unlike ours it may be private, so it needs what the default sandbox's
// credentials need.

// A userAPI is what the page is told of it.
type userAPI struct {
	// URL is the chosen sandbox's. It is empty if the visitor may not use that sandbox.
	URL string `json:"url"`
	// Operations are by method and path, as in "POST /orders".
	Operations map[string]userOperation `json:"operations"`
}

type userOperation struct {
	Class   journal.Class `json:"class"`
	KeyIn   string        `json:"keyIn,omitempty"`
	KeyName string        `json:"keyName,omitempty"`
	// URL is set if the operation has a server of its own.
	URL string `json:"url,omitempty"`
}

func (cfg Config) isUsers(s Spec) bool { return cfg.UserSpec != nil && s.YAML == "" }

// specsFor leaves out the user's spec for a visitor who may not read it, and refuses one who asks for it by name.
func (cfg Config) specsFor(r *http.Request, name string) ([]Spec, error) {
	i := slices.IndexFunc(cfg.Specs, cfg.isUsers)
	if i < 0 {
		return cfg.Specs, nil
	}
	if err := cfg.checkReader(r); err == nil || name == cfg.Specs[i].Name {
		return cfg.Specs, err
	}
	return slices.DeleteFunc(slices.Clone(cfg.Specs), cfg.isUsers), nil
}

// checkReader refuses a visitor who may not read the user's spec.
func (cfg Config) checkReader(r *http.Request) error {
	sandbox, err := cfg.Sandbox(r, store.DefaultSandbox)
	if err == nil && sandbox == nil {
		return refusal.Unauthenticated.Errorf("Sign in to the console to read this spec.")
	}
	return err
}

func (cfg Config) serveUserSpec() http.HandlerFunc {
	text := sync.OnceValue(cfg.UserSpec.JSON)
	return func(w http.ResponseWriter, r *http.Request) {
		if err := cfg.checkReader(r); err != nil {
			fail(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(text()) // fails only if the client is gone
	}
}

// describeUserAPI takes a nil sandbox for a visitor who may not use the chosen one.
func (cfg Config) describeUserAPI(r *http.Request, sandbox *sandbox.Sandbox) (api *userAPI, err error) {
	api = &userAPI{Operations: map[string]userOperation{}}
	if sandbox != nil {
		if api.URL, err = sandbox.APIURL(gateway.VisitFrom(r.Context()).BaseURL); err != nil {
			return nil, err
		}
	}
	origin, hasBase := strings.CutSuffix(api.URL, cfg.UserSpec.BasePath) // an upstream's path may stand in its place
	for _, op := range cfg.UserSpec.Operations {
		described := userOperation{Class: cmp.Or(op.Class(), "read"), KeyIn: op.KeyPlace().In, KeyName: op.KeyPlace().Name}
		if hasBase && op.Base() != cfg.UserSpec.BasePath {
			described.URL = origin + op.Base()
		}
		api.Operations[op.Method+" "+op.Path] = described
	}
	return api, nil
}
