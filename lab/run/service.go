package run

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/run/child"
)

const (
	// startTimeout limits the wait for a service to be ready, when --timeout does not.
	startTimeout = time.Minute
	readyPause   = 10 * time.Millisecond
	// serviceGrace is how long a service has to end after SIGTERM.
	serviceGrace = 2 * time.Second
)

// A Service is the program under test, in one run. Its methods are not for concurrent use.
type Service struct {
	// URL has no trailing slash. It is empty for a worker.
	URL string

	workspace *Workspace
	port      string
	process   *child.Process // nil unless it has been started
	// earlierOutput is what it printed before it was last killed.
	earlierOutput string
}

// A ServiceState is how the service was at the end of an execution.
type ServiceState struct {
	Output string // its end, masked
	// Died says that it ended by itself. A worker may exit 0 when its work is done.
	Died     bool
	ExitCode int
}

// newService picks a port, and starts nothing.
func newService(ctx context.Context, w *Workspace) (*Service, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("no port is free for the service: %w", err)
	}
	s := &Service{workspace: w, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	s.URL = strings.TrimRight(s.fill(w.runner.options.Service.URL), "/")
	if s.URL != "" {
		s.port = portOf(s.URL)
	}
	return s, listener.Close()
}

func (s *Service) fill(text string) string { return strings.ReplaceAll(text, portPlaceholder, s.port) }

func portOf(validURL string) string {
	parsed, _ := url.Parse(validURL)
	return cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
}

// start returns once the service is ready. A worker is ready at once.
func (s *Service) start(ctx context.Context) (err error) {
	if s.URL != "" && s.accepts(ctx) == nil {
		return fmt.Errorf("another program listens at %s; stop it, since each run starts the service anew", s.URL)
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
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var cause error
	for {
		err := s.isReady(limited)
		if err == nil {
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

// showIn makes it a problem of the clean run, so that every report has the service's output.
func (e *startError) showIn(clean *Run) {
	clean.Service = e.service
	clean.Problems = append(clean.Problems, Problem{Title: "the service did not start", Message: Sentence(e.title), Fix: e.fix})
}

func (s *Service) startError(title, fix string) error {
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
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // which follows no redirect
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s answers %d", request.URL.Path, response.StatusCode)
	}
	return nil
}

// Kill ends the service and all that it has started, with no chance to clean up. That does not count as its death.
func (s *Service) Kill() {
	if s.process != nil {
		s.earlierOutput += s.process.Kill().Output
		s.process = nil
	}
}

// Restart stops the service if it is running, and starts it again, with the same port and ONCEPLANE_RUN_DIR.
func (s *Service) Restart(ctx context.Context) error {
	s.stop()
	return s.start(ctx)
}

// stop notes in the report if that took force.
func (s *Service) stop() {
	if s == nil || s.process == nil {
		return
	}
	stopping := s.process.Stop()
	s.earlierOutput = s.state().Output
	s.process = nil
	if stopping.Forced {
		s.workspace.runner.note(fmt.Sprintf("The service was still running %s after SIGTERM, and was killed. "+
			"Each run is quicker if it ends on that signal.", serviceGrace))
	}
	if stopping.Left > 0 {
		s.workspace.runner.note(fmt.Sprintf("The service left %s running when it ended, which had to be killed.",
			english.PluralWord(stopping.Left, "a process", "processes")))
	}
}

// state is nil if there is no service. Its output is not masked yet.
func (s *Service) state() *ServiceState {
	if s == nil {
		return nil
	}
	if s.process == nil {
		return &ServiceState{Output: s.earlierOutput}
	}
	result, hasExited := s.process.Peek()
	isDone := s.URL == "" && result.ExitCode == 0
	return &ServiceState{Output: s.earlierOutput + result.Output, Died: hasExited && !isDone, ExitCode: result.ExitCode}
}

// untilDead returns a trigger that fires soon after the service has died, since the command may wait for it for ever.
// It is nil if there is no service.
func (s *Service) untilDead() Trigger {
	if s == nil || s.process == nil {
		return nil
	}
	process := s.process
	isWorker := s.URL == ""
	return func(ctx context.Context) bool {
		select {
		case <-process.Exited():
		case <-ctx.Done():
			return false
		}
		result, _ := process.Peek()
		if process.WasStopped() || isWorker && result.ExitCode == 0 {
			return false
		}
		return sleep(ctx, time.Second)
	}
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
