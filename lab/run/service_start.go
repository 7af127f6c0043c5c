package run

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/run/child"
)

// This file finds a port for the service, starts it, and waits until it is ready.

const (
	// startTimeout limits the wait for a service to be ready, when --timeout does not.
	startTimeout = time.Minute
	readyPause   = 10 * time.Millisecond

	// A service's port lies below those that systems hand out. One of those could go to another run's API, or to any
	// outgoing connection, before the service listens.
	firstServicePort = 20000
	servicePorts     = 12000
)

// freePort gives no port to two services at once.
func (r *Runner) freePort(ctx context.Context) (port string, err error) {
	const tries = 100
	r.lastPort.CompareAndSwap(0, rand.Int64N(servicePorts)) // another check may be running
	for range tries {
		port = strconv.FormatInt(firstServicePort+r.lastPort.Add(1)%servicePorts, 10)
		var listener net.Listener
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", fmt.Errorf("no port is free for the service: %w", err)
}

// start returns once the service is ready. A worker is ready at once.
func (s *Service) start(ctx context.Context) (err error) {
	if s.URL != "" && s.accepts(ctx) == nil {
		return s.startError("another program listens at "+s.URL,
			"Stop it, since each run starts the service anew. Or put {port} in service.url, and make the service listen on $PORT.")
	}
	command := s.workspace.command("service", child.Shell(s.fill(s.workspace.runner.options.Service.Run)))
	command.Env = append(command.Env, "PORT="+s.port)
	command.Grace = serviceGrace
	if s.process, err = child.Start(context.WithoutCancel(ctx), command); err != nil {
		return fmt.Errorf("service.run: %w", err)
	}
	if s.URL == "" {
		return nil
	}
	return s.awaitReady(ctx)
}

func (s *Service) awaitReady(ctx context.Context) error {
	limit := cmp.Or(s.workspace.runner.options.Timeout, startTimeout)
	// With a deadline, the last try could fail of it before the context has ended, and pass for the cause.
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer time.AfterFunc(limit, cancel).Stop()
	var cause error
	for {
		err := s.isReady(limited)
		if err == nil {
			s.workspace.runner.serviceWasReady.Store(true)
			return nil
		}
		if cause == nil || limited.Err() == nil {
			cause = err
		}
		select {
		case <-time.After(readyPause):
		case <-s.process.Exited():
			return s.exitedAtStart()
		case <-limited.Done():
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return s.startError(fmt.Sprintf("the service was not ready after %s: %v", Round(limit), cause),
				"Make it listen on $PORT, and see that service.url and service.ready lead to it. If it is only slow, raise --timeout.")
		}
	}
}

func (s *Service) exitedAtStart() error {
	code := s.state().ExitCode
	fix := "Make service.run start it from the config file's folder. It has the variables of env, and PORT."
	if code == 0 {
		fix = "Make service.run stay in the foreground, and listen on $PORT."
	}
	return s.startError(fmt.Sprintf("the service exited %d before it was ready", code), fix)
}

// A startError says that the service did not become ready.
type startError struct {
	title, fix string
	service    *ServiceState
}

func (e *startError) Error() string { return e.title }

// showFailedStart makes a startError a problem of its run, so that every report has the service's output.
func showFailedStart(err error, run *Run, outcome Outcome) {
	failed, ok := errors.AsType[*startError](err)
	if !ok {
		return
	}
	run.Service = failed.service
	run.Outcome = outcome
	run.Problems = append(run.Problems,
		Problem{Outcome: outcome, Title: "the service did not start", Message: Sentence(failed.title), Fix: failed.fix})
}

func (s *Service) startError(title, fix string) error {
	if s.workspace.runner.serviceWasReady.Load() {
		fix = "It has started before, so what it left then may be in its way, such as a lock file or a second port. " +
			"Keep its files in $ONCEPLANE_RUN_DIR, or remove them with --setup."
	}
	x := Execution{Service: s.state()}
	s.workspace.runner.report.mask(&x, s.workspace.Variables().Secrets)
	return &startError{title: title, fix: fix, service: x.Service}
}

func (s *Service) accepts(ctx context.Context) error {
	parsed, _ := url.Parse(s.URL)
	connection, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", net.JoinHostPort(parsed.Hostname(), s.port))
	if err != nil {
		return fmt.Errorf("nothing accepts connections at %s", s.URL)
	}
	return connection.Close()
}

func (s *Service) isReady(ctx context.Context) error {
	path := s.workspace.runner.options.Service.Ready
	if err := s.accepts(ctx); err != nil || path == "" {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/"+strings.TrimLeft(path, "/"), nil)
	if err != nil {
		return err
	}
	// The service is on loopback, its certificate is likely to be its own, and only the status is read.
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := transport.RoundTrip(request) // which follows no redirect
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s answers %d", request.URL.Path, response.StatusCode)
	}
	return nil
}
