package userapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/proxy"
)

// An API is a description that has been checked, with its files read. It is safe for concurrent use.
type API struct {
	Description Description
	// Label is that of its operations.
	Label journal.Label
	// Spec is nil for an upstream that has none.
	Spec *openapi.Spec
	// Upstream is nil for a mock.
	Upstream *proxy.Upstream
	// Hosts are those of the description.
	Hosts []forward.Pattern
	// Folder is what the ids of a mock's stored objects start with. It is empty for a sole mock, whatever its name.
	Folder string
}

// APIs are all of the user's, in the order in which they were described. There may be none.
type APIs []*API

// Load checks the descriptions and reads their files. It opens no connection. It leaves out a description that is empty.
func Load(descriptions ...Description) (APIs, error) {
	var apis APIs
	for _, d := range descriptions {
		if err := d.validate(); err != nil {
			return nil, d.explain(err)
		}
		if d.Given() {
			apis = append(apis, &API{Description: d})
		}
	}
	if err := cmp.Or(apis.checkNames(), apis.readHosts()); err != nil {
		return nil, err
	}
	for _, api := range apis {
		api.Label = journal.Label{API: api.Description.NameInJournal(), Qualifies: len(apis) > 1}
		if err := api.load(); err != nil {
			return nil, api.Description.explain(err)
		}
	}
	mocks := apis.Mocks()
	for _, api := range mocks {
		if len(mocks) > 1 {
			api.Folder = "/@" + api.Label.API
		}
	}
	return apis, nil
}

// checkNames refuses APIs that would share a variable.
func (apis APIs) checkNames() error {
	owners := map[string]string{}
	for _, api := range apis {
		variable := api.Description.variable(urlVariable)
		other, isTaken := owners[variable]
		if isTaken {
			return fmt.Errorf("the APIs %q and %q would both be at %s; rename one", other, api.Description.Name, variable)
		}
		owners[variable] = api.Description.Name
	}
	return nil
}

func (a *API) load() (err error) {
	d := a.Description
	d.Hints = d.WithoutAPIName(d.Name)
	if d.Spec != "" {
		a.Spec, err = d.LoadSpec(d.Spec)
	}
	if err != nil || d.Upstream == "" {
		return err
	}
	a.Upstream, err = proxy.New(proxy.Config{
		URL:         d.Upstream,
		AllowRemote: d.AllowRemote,
		CAFile:      d.UpstreamCA,
		Timeout:     d.UpstreamTimeout,
		Hints:       d.Hints,
		Spec:        a.Spec,
		Label:       a.Label,
	})
	return err
}

// IsUpstream reports whether the API is a server of the user's. Otherwise it is the mock of its spec.
func (a *API) IsUpstream() bool { return a.Upstream != nil }

// Mocks returns those that are mocks.
func (apis APIs) Mocks() APIs { return xslices.Without(apis, (*API).IsUpstream) }

// HasUpstream reports whether any is a server of the user's.
func (apis APIs) HasUpstream() bool { return slices.ContainsFunc(apis, (*API).IsUpstream) }

// ByName returns the API whose operations have this name for their API, or nil.
func (apis APIs) ByName(name string) *API {
	return xslices.First(apis, func(api *API) bool { return api.Label.API == name })
}

// UpstreamOperations returns those that the upstreams' specs describe.
func (apis APIs) UpstreamOperations() (all []*journal.Operation) {
	for _, api := range apis {
		if api.IsUpstream() {
			all = append(all, api.Upstream.Operations...)
		}
	}
	return all
}

// MayBeUpstreams reports whether a name could mean an operation of an upstream. Those are known only once they are
// called, so any name could, unless it starts with that of a mock.
func (apis APIs) MayBeUpstreams(operation string) bool {
	first, _, isQualified := strings.Cut(operation, " ")
	named := apis.ByName(first)
	if isQualified && named != nil {
		return named.IsUpstream()
	}
	return apis.HasUpstream()
}

// Warnings sum up the flaws of each spec. They look at every example, so they can be slow.
func (apis APIs) Warnings() (warnings []string) {
	for _, api := range apis {
		if api.Spec == nil {
			continue
		}
		summary := api.Spec.Summary()
		if summary != "" {
			warnings = append(warnings, api.Description.prefix()+summary)
		}
	}
	return warnings
}
