// Package userapi describes the user's APIs. Each is an upstream, the mock of a spec, or an upstream with a spec. It
// checks those descriptions, and gives each sandbox a port for each API.
package userapi

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// A Description is all that a user can say of one API. The zero value describes none.
//
// A field's tags make it a flag of serve, check and probe, and put it in a report's Repeat line. So a new setting
// is a new field, here or in [infer.Hints].
type Description struct {
	Upstream        string        `name:"upstream" placeholder:"URL" help:"A server of your own to forward to. The client finds it at ONCEPLANE_API_URL."`
	AllowRemote     bool          `name:"allow-remote" env:"-" config:"-" help:"Allow an upstream on another machine. Faults cause duplicates there, so use a test account."`
	UpstreamCA      string        `name:"upstream-ca" placeholder:"FILE" help:"Trust these PEM certificates for an HTTPS upstream."`
	UpstreamTimeout time.Duration `name:"upstream-timeout" placeholder:"30s" help:"How long to wait for an upstream that sends nothing."`
	Spec            string        `name:"spec" placeholder:"FILE" predictor:"file" help:"An OpenAPI document. With no --upstream, a mock of it is served at ONCEPLANE_API_URL."`

	Hosts []string `name:"host" config:"hosts" env:"-" placeholder:"NAME" help:"Answer for this host name, as the client's HTTP and HTTPS proxy. *.NAME is a wildcard."`
	// Optional excuses an API with Hosts that gets no request in the clean run.
	Optional bool `kong:"-" config:"optional" help:"Go on even if this API gets no request in the clean run."`

	Corrections `embed:""`

	// Name is its key in the config file. An API that flags describe has none.
	Name string `kong:"-"`
	// Addr is where the API's port listens. Its flag is --api-addr for serve, and --addr for check and probe.
	Addr string `kong:"-" name:"api-addr" config:"addr" repeat:"-" help:"The host and port at which the proxy or the mock listens. The default is a free port."`
}

// Corrections correct what Onceplane would read from a spec, or guess from the traffic.
type Corrections struct {
	SpecRoot string   `name:"spec-root" placeholder:"DIR" help:"Allow a $$ref to any file in this folder. The default is the spec's own folder."`
	Overlays []string `name:"overlay" env:"-" sep:"none" placeholder:"FILE" predictor:"file" help:"An OpenAPI Overlay that corrects the spec."`

	infer.Hints `embed:""`
}

// Given reports whether the description names an API.
func (d *Description) Given() bool { return d.Upstream != "" || d.Spec != "" }

// NameInJournal is the API of each of its operations.
func (d *Description) NameInJournal() string {
	if d.Upstream != "" {
		return cmp.Or(d.Name, infer.UpstreamAPI)
	}
	return cmp.Or(d.Name, "mock")
}

// prefix starts a message about a named API.
func (d *Description) prefix() string {
	if d.Name == "" {
		return ""
	}
	return "apis." + d.Name + ": "
}

// explain says which API an error is about.
func (d *Description) explain(err error) error { return fmt.Errorf("%s%w", d.prefix(), err) }

// validate refuses a setting that would have no effect.
func (d *Description) validate() error {
	switch {
	case d.Upstream == "" && (d.AllowRemote || d.UpstreamCA != "" || d.UpstreamTimeout != 0):
		return errors.New("--allow-remote, --upstream-ca and --upstream-timeout need --upstream")
	case d.Upstream == "" && len(d.IDs) > 0:
		return errors.New("--id needs --upstream")
	case d.Spec == "" && (d.SpecRoot != "" || len(d.Overlays) > 0):
		return errors.New("--spec-root and --overlay need --spec")
	case !d.Given() && len(d.Hosts) > 0:
		return errors.New("--host needs --upstream or --spec")
	case !d.Given() && !reflect.ValueOf(d.Hints).IsZero():
		return errors.New(english.WordSeries(hintFlags(), "and") + " need --upstream or --spec")
	}
	return nil
}

func hintFlags() (flags []string) {
	for field := range reflect.TypeFor[infer.Hints]().Fields() {
		flags = append(flags, "--"+field.Tag.Get("name"))
	}
	return flags
}

// LoadSpec reads the spec in a file, and corrects it.
func (c *Corrections) LoadSpec(file string) (*openapi.Spec, error) {
	return openapi.Load(source.Files{Spec: file, Root: c.SpecRoot, Overlays: c.Overlays}, c.Hints)
}
