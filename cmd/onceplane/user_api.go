package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/source"
	"github.com/onceplane/onceplane/lab/proxy"
)

// userAPIFlags name an API of the user's: a server to forward to, a spec, or both.
type userAPIFlags struct {
	Upstream        string        `placeholder:"URL" help:"A server of your own to forward to. The client finds it at ONCEPLANE_API_URL."`
	AllowRemote     bool          `env:"-" help:"Allow an upstream on another machine. Faults cause duplicates there, so use a test account."`
	UpstreamCA      string        `name:"upstream-ca" placeholder:"FILE" help:"Trust these PEM certificates for an HTTPS upstream."`
	UpstreamTimeout time.Duration `placeholder:"30s" help:"How long to wait for an upstream that sends nothing."`
	Spec            string        `placeholder:"FILE" predictor:"file" help:"An OpenAPI document. With no --upstream, a mock of it is served at ONCEPLANE_API_URL."`

	Corrections correctionFlags `embed:""`
}

// correctionFlags correct what Onceplane would guess of the user's API.
type correctionFlags struct {
	SpecRoot string   `placeholder:"DIR" help:"Allow a $$ref to any file in this folder. The default is the spec's own folder."`
	Overlay  []string `env:"-" sep:"none" placeholder:"FILE" predictor:"file" help:"An OpenAPI Overlay that corrects the spec."`
	Read     []string `env:"-" placeholder:"NAME" help:"Treat these operations as reads. * is a wildcard."`
	Write    []string `env:"-" placeholder:"NAME" help:"Treat these operations as writes. * is a wildcard."`
	Key      []string `env:"-" placeholder:"PLACE:NAME" help:"Where the API takes its idempotency key: header:NAME, query:NAME or body:NAME."`
}

func (f *correctionFlags) hints() infer.Hints {
	return infer.Hints{Reads: f.Read, Writes: f.Write, Keys: f.Key}
}

func (f *correctionFlags) load(spec string) (*openapi.Spec, error) {
	return openapi.Load(source.Files{Spec: spec, Root: f.SpecRoot, Overlays: f.Overlay}, f.hints())
}

func (f *userAPIFlags) config() (proxy.Config, error) {
	switch c := f.Corrections; {
	case f.Upstream == "" && (f.AllowRemote || f.UpstreamCA != "" || f.UpstreamTimeout != 0):
		return proxy.Config{}, errors.New("--allow-remote, --upstream-ca and --upstream-timeout need --upstream")
	case f.Upstream == "" && f.Spec == "" && len(c.Read)+len(c.Write)+len(c.Key) > 0:
		return proxy.Config{}, errors.New("--read, --write and --key need --upstream or --spec")
	case f.Spec == "" && (c.SpecRoot != "" || len(c.Overlay) > 0):
		return proxy.Config{}, errors.New("--spec-root and --overlay need --spec")
	}
	return proxy.Config{URL: f.Upstream, AllowRemote: f.AllowRemote, CAFile: f.UpstreamCA, Timeout: f.UpstreamTimeout, Hints: f.Corrections.hints()}, nil
}

// spec returns nil if the flags name none. It warns of the spec's flaws.
func (f *userAPIFlags) spec() (*openapi.Spec, error) {
	if f.Spec == "" {
		return nil, nil
	}
	spec, err := f.Corrections.load(f.Spec)
	if err != nil {
		return nil, err
	}
	if summary := spec.Summary(); summary != "" {
		fmt.Fprintln(os.Stderr, "onceplane: warning:", visible.Text(summary))
	}
	return spec, nil
}
