package run

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file has what the options say of the user's APIs, and of the names of their operations.

// Descriptions returns the APIs to test against, from the file or else from the flags. With none, that is the emulator.
func (o *Options) Descriptions() []userapi.Description {
	if o.API.Given() {
		return []userapi.Description{o.API}
	}
	return o.APIs
}

// HasUpstream reports whether any API is a server of the user's.
func (o *Options) HasUpstream() bool { return slices.ContainsFunc(o.Descriptions(), isUpstream) }

// OnlyUpstreams reports whether the runs need no emulator and no mock.
func (o *Options) OnlyUpstreams() bool {
	isMock := func(d userapi.Description) bool { return !isUpstream(d) }
	return o.HasUpstream() && !slices.ContainsFunc(o.Descriptions(), isMock)
}

func isUpstream(d userapi.Description) bool { return d.Upstream != "" }

// LoadAPIs reads the files of the Descriptions.
func (o *Options) LoadAPIs() (userapi.APIs, error) {
	descriptions := slices.Clone(o.Descriptions())
	switch {
	case len(descriptions) == 0:
		return userapi.Load(o.API) // it refuses a flag that needs an API
	case len(descriptions) > 1 && (o.Addr != "" || o.PublicURL != ""):
		return nil, errors.New("--addr and --public-url are for one API; give each of several its own addr under apis")
	}
	for i := range descriptions {
		d := &descriptions[i]
		d.Addr = cmp.Or(o.Addr, d.Addr)
		if d.Upstream != "" && d.UpstreamTimeout == 0 {
			d.UpstreamTimeout = min(o.Timeout, proxy.DefaultTimeout)
		}
	}
	return userapi.Load(descriptions...)
}

// APIOf returns the name that the file gives the API of an operation. It is empty if there is none.
func (o *Options) APIOf(operation string) string {
	all := o.Descriptions()
	for _, d := range all {
		if len(all) == 1 && operation != EveryOperation || strings.HasPrefix(operation, d.Name+" ") {
			return d.Name
		}
	}
	return ""
}

// Names reports whether a name that the user wrote, with or without its API's, means the operation.
func (o *Options) Names(name, operation string) bool {
	return journal.Names(name, o.APIOf(operation), operation)
}

// spellings returns every name that means one of the operations.
func (o *Options) spellings(operations []string) (names []string) {
	for _, operation := range operations {
		api := o.APIOf(operation)
		if api == "" {
			names = append(names, operation)
		} else {
			names = append(names, journal.Spellings(api, operation)...)
		}
	}
	return names
}

// spellOutOperations replaces each name of --operation by the operations of the clean run that it means, if any.
func (o *Options) spellOutOperations(clean []journal.Entry) {
	var operations []string
	for _, name := range o.Operations {
		var meant []string
		for i := range clean {
			id := clean[i].Operation.ID
			if o.Names(name, id) && !slices.Contains(meant, id) {
				meant = append(meant, id)
			}
		}
		if meant == nil {
			meant = []string{name}
		}
		operations = append(operations, meant...)
	}
	o.Operations = operations
}
