package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/lab/run/child"
)

// largeJournal is the size of a journal after the clean runs. It is larger than theirs, since a client that has to
// wait may poll a great deal.
const largeJournal = 64 << 20

// A Workspace is the sandbox and the directory of one run.
type Workspace struct {
	Sandbox
	// Timeout limits each execution.
	Timeout time.Duration
	// Settle, if set, is called when the command has ended. It waits for what the method has set off, and the
	// journal does not show as under way.
	Settle func()
	// Service is nil if there is none. One with a URL is ready when the workspace is. A worker is started just
	// before the command, since it may begin its work at once.
	Service *Service

	runner *Runner
	dir    string
	env    []string      // NAME=value
	proxy  *serviceProxy // nil unless the method has asked for one
}

// InWorkspace makes a workspace, runs --setup and starts the service in it, and removes it once use has returned.
func (r *Runner) InWorkspace(ctx context.Context, timeout time.Duration, use func(*Workspace) error) (err error) {
	sandbox, err := r.target.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close(context.WithoutCancel(ctx))) }()
	defer func() { r.noteHosts(sandbox.HostLog()) }()
	dir, err := os.MkdirTemp("", "onceplane-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	w := &Workspace{Sandbox: sandbox, Timeout: timeout, runner: r, dir: dir}
	if r.options.Service.Given() {
		if w.Service, err = newService(ctx, w); err != nil {
			return err
		}
		defer w.Service.stop()
		defer w.closeProxy()
	}
	w.env = w.environment()
	began := time.Now()
	if err := w.prepare(ctx); err != nil {
		return err
	}
	r.report.forecast.notePreparation(time.Since(began))
	return use(w)
}

func (w *Workspace) prepare(ctx context.Context) error {
	if w.runner.options.Setup != "" {
		if err := w.setUp(ctx); err != nil {
			return err
		}
	}
	if w.Service == nil || w.Service.URL == "" {
		return nil
	}
	if err := w.Service.start(ctx); err != nil {
		return err
	}
	return w.forgetRequests(ctx)
}

// EnlargeJournal is for every run but a clean one.
func (w *Workspace) EnlargeJournal() { w.Wire().Journal.SetLimit(largeJournal) }

// command is a program with the variables of the run. Its role tells its processes from the run's others.
func (w *Workspace) command(role string, args []string) child.Command {
	mark := "ONCEPLANE_PROCESS=" + role + "-" + filepath.Base(w.dir)
	env := slices.Concat([]string{"ONCEPLANE_RUN_DIR=" + w.dir, mark}, w.env)
	return child.Command{Args: args, Env: env, Dir: w.runner.options.Dir, UniqueEnv: mark, Timeout: w.Timeout}
}

// Script is a line of the shell with the variables of --setup.
func (w *Workspace) Script(line string) child.Command {
	script := w.command("script", child.Shell(line))
	script.Env = append(script.Env, w.Variables().SetupEnv...)
	return script
}

func (w *Workspace) setUp(ctx context.Context) error {
	done, err := w.execute(ctx, w.Script(w.runner.options.Setup), nil)
	switch {
	case err != nil:
		return fmt.Errorf("--setup: %w", err)
	case done.Exit.TimedOut:
		return fmt.Errorf("--setup had not ended after %s, and was stopped", Round(done.Exit.Duration))
	case done.Exit.ExitCode != 0:
		return exitError("--setup", done.Exit.ExitCode, done.Exit.Output)
	}
	return nil
}

// exitError quotes the end of what the script of a flag printed, which is masked.
func exitError(flag string, code int, printed string) error {
	const mostShown = 300
	output := []rune(strings.Join(strings.Fields(printed), " "))
	return fmt.Errorf("%s exited %d, and its last output was %q", flag, code, string(output[max(0, len(output)-mostShown):]))
}

// environment returns the variables, and then those of --env with their placeholders filled in.
func (w *Workspace) environment() []string {
	if w.Service == nil {
		return w.environmentFor("", "")
	}
	return w.environmentFor(w.Service.URL, w.Service.port)
}

// environmentFor is environment for a program that reaches the service at this URL and port.
func (w *Workspace) environmentFor(serviceURL, port string) (all []string) {
	v := w.Variables()
	var pairs []string
	if port != "" {
		pairs = []string{portPlaceholder, port}
	}
	if serviceURL != "" {
		all = []string{"ONCEPLANE_SERVICE_URL=" + serviceURL}
	}
	for name, value := range v.Env {
		all = append(all, name+"="+value)
	}
	for name, value := range v.Placeholders {
		pairs = append(pairs, name, value)
	}
	fill := strings.NewReplacer(pairs...)
	for _, variable := range w.runner.options.Env {
		name, _, _ := strings.Cut(variable, "=")
		if value, ok := v.Env[name]; ok && forward.Inherits(name) { // it has what --env says already
			variable = name + "=" + value
		}
		all = append(all, fill.Replace(variable))
	}
	return all
}
