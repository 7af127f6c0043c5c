package run

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/run/child"
)

// serviceGrace is how long a service has to end after SIGTERM.
const serviceGrace = 2 * time.Second

// A Service is the program under test, in one run. Its methods are not for concurrent use.
type Service struct {
	// URL has no trailing slash. It is empty for a worker.
	URL string

	workspace *Workspace
	port      string
	process   *child.Process // nil unless it has been started
	// earlier has what it printed before it was last stopped or killed.
	earlier ServiceState
}

// A ServiceState is how the service was at the end of an execution.
type ServiceState struct {
	Output string // its end, masked
	// Died says that it ended by itself. A worker may exit 0 when its work is done.
	Died     bool
	ExitCode int

	isCut bool // the start of Output is lost
}

// followedBy adds what a later process printed.
func (s ServiceState) followedBy(later child.Result) ServiceState {
	if later.Omitted > 0 {
		return ServiceState{Output: later.Output, isCut: true}
	}
	return ServiceState{Output: s.Output + later.Output, isCut: s.isCut}
}

// newService picks a port, and starts nothing.
func newService(ctx context.Context, w *Workspace) (*Service, error) {
	port, err := w.runner.freePort(ctx)
	if err != nil {
		return nil, err
	}
	s := &Service{workspace: w, port: port}
	s.URL = strings.TrimRight(s.fill(w.runner.options.Service.URL), "/")
	if s.URL != "" {
		s.port = portOf(s.URL) // which may be fixed
	}
	return s, nil
}

func (s *Service) fill(text string) string { return strings.ReplaceAll(text, portPlaceholder, s.port) }

func portOf(validURL string) string {
	parsed, _ := url.Parse(validURL)
	return cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
}

// Kill ends the service and all that it has started, with no chance to clean up. That does not count as its death.
func (s *Service) Kill() {
	if s.process != nil {
		s.earlier = s.earlier.followedBy(s.process.Kill())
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
	result, _ := s.process.Peek()
	s.earlier = s.earlier.followedBy(result)
	s.process = nil
	if stopping.Forced {
		s.workspace.runner.note(fmt.Sprintf("The service was still running %s after SIGTERM, and was killed. "+
			"Each run is quicker if it ends on that signal.", serviceGrace))
	}
	if stopping.Left > 0 {
		s.workspace.runner.note(fmt.Sprintf("The service left %s running after SIGTERM, which had to be killed.",
			english.PluralWord(stopping.Left, "a process", "processes")))
	}
}

// state is nil if there is no service. Its output is not masked yet.
func (s *Service) state() *ServiceState {
	if s == nil {
		return nil
	}
	if s.process == nil {
		return new(s.earlier)
	}
	result, hasExited := s.process.Peek()
	isDone := s.URL == "" && result.ExitCode == 0
	state := s.earlier.followedBy(result)
	state.Died = hasExited && !isDone
	state.ExitCode = result.ExitCode
	return &state
}

// hasDied is false if there is no service.
func (s *Service) hasDied() bool { return s != nil && s.state().Died }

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
