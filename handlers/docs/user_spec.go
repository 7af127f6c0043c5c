package docs

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// This file has the specs of the user's APIs. Unlike ours each may be private, so it needs what the default sandbox's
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

func (s Spec) isUsers() bool { return s.API != nil }

// specsFor leaves out the user's specs for a visitor who may not read them, and refuses one who asks for one by name.
func (cfg Config) specsFor(r *http.Request, name string) ([]Spec, error) {
	if !slices.ContainsFunc(cfg.Specs, Spec.isUsers) {
		return cfg.Specs, nil
	}
	isAskedFor := func(s Spec) bool { return s.isUsers() && s.Name == name }
	err := cfg.checkReader(r)
	if err == nil || slices.ContainsFunc(cfg.Specs, isAskedFor) {
		return cfg.Specs, err
	}
	return slices.DeleteFunc(slices.Clone(cfg.Specs), Spec.isUsers), nil
}

// checkReader refuses a visitor who may not read the user's spec.
func (cfg Config) checkReader(r *http.Request) error {
	sandbox, err := cfg.Sandbox(r, store.DefaultSandbox)
	if err == nil && sandbox == nil {
		return refusal.Unauthenticated.Errorf("Sign in to the console to read this spec.")
	}
	return err
}

func (cfg Config) serveUserSpec(spec *openapi.Spec) http.HandlerFunc {
	text := sync.OnceValue(spec.JSON)
	return func(w http.ResponseWriter, r *http.Request) {
		if err := cfg.checkReader(r); err != nil {
			page.Fail(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(text()) // fails only if the client is gone
	}
}

// describeUserAPI takes a nil sandbox for a visitor who may not use the chosen one.
func describeUserAPI(r *http.Request, shown *userapi.API, sandbox *sandbox.Sandbox) (*userAPI, error) {
	api := &userAPI{Operations: map[string]userOperation{}}
	if sandbox != nil {
		ports, err := sandbox.Ports()
		if err != nil {
			return nil, err
		}
		api.URL = ports.Of(shown.Label.API).URL(gateway.VisitFrom(r.Context()).BaseURL)
	}
	origin, hasBase := strings.CutSuffix(api.URL, shown.Spec.BasePath) // an upstream's path may stand in its place
	for _, op := range shown.Spec.Operations {
		described := userOperation{Class: cmp.Or(op.Class(), "read"), KeyIn: op.KeyPlace().In, KeyName: op.KeyPlace().Name}
		if hasBase && op.Base() != shown.Spec.BasePath {
			described.URL = origin + op.Base()
		}
		api.Operations[op.Method+" "+op.Path] = described
	}
	return api, nil
}

func withoutSpec(sandbox *sandbox.Sandbox) (names []string) {
	ports, err := sandbox.Ports()
	if err != nil { // the server has logged why
		return nil
	}
	for _, port := range ports.All {
		if port.API.Spec == nil {
			names = append(names, port.API.Label.API)
		}
	}
	return names
}
