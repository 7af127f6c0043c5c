package userapi

import (
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/proxy"
)

// An API is a description that has been checked, with its files read. It is safe for concurrent use.
type API struct {
	Description Description
	// Spec is nil for an upstream that has none.
	Spec *openapi.Spec
	// Upstream is nil for a mock.
	Upstream *proxy.Upstream
}

// Load checks a description and reads its files. It opens no connection. It returns nil if no API is described.
func Load(d Description) (_ *API, err error) {
	if err := d.validate(); err != nil {
		return nil, err
	}
	if !d.Given() {
		return nil, nil
	}
	api := &API{Description: d}
	if d.Spec != "" {
		if api.Spec, err = d.LoadSpec(d.Spec); err != nil {
			return nil, err
		}
	}
	if d.Upstream == "" {
		return api, nil
	}
	api.Upstream, err = proxy.New(proxy.Config{
		URL:         d.Upstream,
		AllowRemote: d.AllowRemote,
		CAFile:      d.UpstreamCA,
		Timeout:     d.UpstreamTimeout,
		Hints:       d.Hints,
		Spec:        api.Spec,
	})
	if err != nil {
		return nil, err
	}
	return api, nil
}

// IsUpstream reports whether the API is a server of the user's. It is false of a nil API.
func (a *API) IsUpstream() bool { return a != nil && a.Upstream != nil }

// IsMock reports whether the API is the mock of its spec. It is false of a nil API.
func (a *API) IsMock() bool { return a != nil && a.Upstream == nil }

// Warning sums up the flaws of the spec, or is empty. It looks at every example, so it can be slow.
func (a *API) Warning() string {
	if a == nil || a.Spec == nil {
		return ""
	}
	return a.Spec.Summary()
}
