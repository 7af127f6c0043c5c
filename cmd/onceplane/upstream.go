package main

import (
	"errors"
	"time"

	"github.com/onceplane/onceplane/internal/lab/infer"
	"github.com/onceplane/onceplane/internal/proxy"
)

// upstreamFlags put the proxy in front of a server that the user runs.
type upstreamFlags struct {
	Upstream        string        `placeholder:"URL" help:"A server of your own to forward to. The client finds it at ONCEPLANE_API_URL."`
	AllowRemote     bool          `env:"-" help:"Allow an upstream on another machine. Faults cause duplicates there, so use a test account."`
	UpstreamCA      string        `name:"upstream-ca" placeholder:"FILE" help:"Trust these PEM certificates for an HTTPS upstream."`
	UpstreamTimeout time.Duration `placeholder:"30s" help:"How long the upstream may stay silent."`
	Read            []string      `env:"-" placeholder:"NAME" help:"Treat these operations of the upstream as reads. * is a wildcard."`
	Write           []string      `env:"-" placeholder:"NAME" help:"Treat these operations of the upstream as writes. * is a wildcard."`
	Key             []string      `env:"-" placeholder:"PLACE:NAME" help:"Where the upstream takes its idempotency key: header:NAME, query:NAME or body:NAME."`
}

func (f *upstreamFlags) config() (proxy.Config, error) {
	if f.Upstream == "" && (f.AllowRemote || f.UpstreamCA != "" || f.UpstreamTimeout != 0 || len(f.Read)+len(f.Write)+len(f.Key) > 0) {
		return proxy.Config{}, errors.New("--allow-remote, --upstream-ca, --upstream-timeout, --read, --write and --key need --upstream")
	}
	return proxy.Config{
		URL: f.Upstream, AllowRemote: f.AllowRemote, CAFile: f.UpstreamCA, Timeout: f.UpstreamTimeout,
		Hints: infer.Hints{Reads: f.Read, Writes: f.Write, Keys: f.Key},
	}, nil
}
