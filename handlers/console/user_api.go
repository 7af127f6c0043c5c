package console

import (
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file has what the pages say of the user's own APIs, which come before the built-in ones.

// A userAPI is one of them, as the sandbox reaches it.
type userAPI struct {
	*userapi.API
	URL string
	// SpecName is its name in /docs. It is empty if it has no spec.
	SpecName string
	frame    *frame
}

// UserAPIs is empty if the user has none, or if the sandbox got no port for them.
func (f *frame) UserAPIs() (all []userAPI) {
	ports, err := f.Sandbox.Ports()
	if err != nil { // the server has logged why
		return nil
	}
	for _, port := range ports.All {
		api := userAPI{API: port.API, URL: port.URL(f.BaseURL), frame: f}
		for _, spec := range f.console.Specs {
			if spec.API == port.API {
				api.SpecName = spec.Name
			}
		}
		all = append(all, api)
	}
	return all
}

// FirstRequest is one with which to watch a retry.
func (a userAPI) FirstRequest() userapi.Example { return a.Example(a.URL, a.frame.Sandbox.Now()) }

// HasUserAPIs reports whether the server was given an upstream or a spec.
func (f *frame) HasUserAPIs() bool { return len(f.console.Sandboxes.UserAPIs()) > 0 }

// HasUpstream reports whether any of them is a server of the user's.
func (f *frame) HasUpstream() bool { return f.console.Sandboxes.UserAPIs().HasUpstream() }

// OnlyUpstreams reports whether the user has APIs, and none of them keeps its state here.
func (f *frame) OnlyUpstreams() bool {
	return f.HasUserAPIs() && len(f.console.Sandboxes.UserAPIs().Mocks()) == 0
}

// offered picks the operations that a form suggests. If the user has APIs, those are theirs, and the built-in ones
// that the sandbox has called.
func (f *frame) offered(all []*journal.Operation) []*journal.Operation {
	if !f.HasUserAPIs() {
		return all
	}
	offered := slices.DeleteFunc(slices.Clone(all), func(op *journal.Operation) bool { return !op.UserAPI })
	for _, calls := range f.Sandbox.Journal.Tally().Calls {
		if !calls.Operation.UserAPI && calls.Operation.ID != "" {
			offered = append(offered, calls.Operation)
		}
	}
	return offered
}
