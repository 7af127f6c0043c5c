package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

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

	runner *Runner
	dir    string
	env    []string // NAME=value
}

// InWorkspace makes a workspace, runs --setup in it, and removes it once use has returned.
func (r *Runner) InWorkspace(ctx context.Context, timeout time.Duration, use func(*Workspace) error) (err error) {
	sandbox, err := r.target.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close(context.WithoutCancel(ctx))) }()
	dir, err := os.MkdirTemp("", "onceplane-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	w := &Workspace{Sandbox: sandbox, Timeout: timeout, runner: r, dir: dir}
	w.env = sandbox.Variables().environment(r.options.Env)
	if r.options.Setup != "" {
		if err := w.setUp(ctx); err != nil {
			return err
		}
	}
	return use(w)
}

// EnlargeJournal is for every run but a clean one.
func (w *Workspace) EnlargeJournal() { w.Wire().Journal.SetLimit(largeJournal) }

// command is a program with the variables of the run.
func (w *Workspace) command(args []string) child.Command {
	runDir := "ONCEPLANE_RUN_DIR=" + w.dir
	env := slices.Concat([]string{runDir}, w.env)
	return child.Command{Args: args, Env: env, Dir: w.runner.options.Dir, UniqueEnv: runDir, Timeout: w.Timeout}
}

// Script is a line of the shell with the variables of --setup.
func (w *Workspace) Script(line string) child.Command {
	script := w.command(child.Shell(line))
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
func (v Variables) environment(given []string) (all []string) {
	for name, value := range v.Env {
		all = append(all, name+"="+value)
	}
	var pairs []string
	for name, value := range v.Placeholders {
		pairs = append(pairs, name, value)
	}
	fill := strings.NewReplacer(pairs...)
	for _, variable := range given {
		all = append(all, fill.Replace(variable))
	}
	return all
}
