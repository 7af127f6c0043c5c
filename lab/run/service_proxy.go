package run

import (
	"fmt"
	"log/slog"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file puts a proxy between the command and the service, for a method that acts on the requests that come in.

// ServiceAPI is the API's name in the journal for those requests. No API of a config file can have it.
const ServiceAPI = "the service"

// A serviceProxy shares the run's journal. It has no faults, so one that is armed never hits a request to the service.
type serviceProxy struct {
	*proxy.Port
	wire *wire.Wire
	// commandEnv leads the command to the proxy. The service and the scripts keep the service's own URL.
	commandEnv []string
}

// InterceptService hands each of the command's writes to the service to the function. The service must have a URL.
func (w *Workspace) InterceptService(take func(*proxy.Write)) error {
	options := w.runner.options
	upstream, err := proxy.New(proxy.Config{
		URL:     w.Service.URL,
		Timeout: min(options.Timeout, proxy.DefaultTimeout),
		Hints:   options.Service.Hints,
		Label:   journal.Label{API: ServiceAPI},
	})
	if err != nil {
		return fmt.Errorf("service: %w", err)
	}
	own := wire.New(w.Wire().Journal)
	opened, err := upstream.Listen(proxy.PortConfig{Wire: own, Config: port.Config{
		Addr:             "127.0.0.1:0",
		CORSOrigins:      options.CORSOrigins,
		CloseConnections: true,
		LongestStall:     LongestStall,
		Logger:           slog.New(slog.DiscardHandler),
	}})
	if err != nil {
		return err
	}
	opened.Intercept(take)
	w.proxy = &serviceProxy{Port: opened, wire: own, commandEnv: w.environmentFor(upstream.APIURL(opened.Origin), opened.Number)}
	return nil
}

// commandWire is the one that the command's writes take.
func (w *Workspace) commandWire() *wire.Wire {
	if w.proxy != nil {
		return w.proxy.wire
	}
	return w.Wire()
}

// credentials are those that the sandbox gave out or was sent, and those that the service was sent.
func (w *Workspace) credentials() []string {
	known := w.Variables().Secrets
	if w.proxy != nil {
		known = append(known, w.proxy.Secrets.Known()...)
	}
	return known
}

func (w *Workspace) closeProxy() {
	if w.proxy != nil {
		w.proxy.Close()
	}
}
