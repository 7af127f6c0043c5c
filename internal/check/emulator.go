package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/internal/check/child"
	"github.com/onceplane/onceplane/internal/lab"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/lab/verdict"
	"github.com/onceplane/onceplane/internal/server"
)

// emulator is the server of one check. Each run gets a sandbox of it.
type emulator struct {
	server  *server.Server
	url     string // as the command reaches it
	options *Options
	ignores []verdict.Ignore
}

func newEmulator(o *Options) (*emulator, error) {
	// On a connection that it has used before, a transport may resend a request without telling the client.
	running, err := server.New(server.Config{
		Settings:  server.Settings{Addr: o.Addr, PublicURL: o.PublicURL, Logger: o.Logger},
		CloudSpec: onceplane.Spec(), CloseConnections: true,
	})
	if err != nil {
		return nil, err
	}
	ignores, err := running.Lab.ParseIgnores(o.Ignore)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("--ignore: %w", err), running.Close())
	}
	url := cmp.Or(strings.TrimRight(o.PublicURL, "/"), gateway.Reachable(running.URL))
	return &emulator{server: running, url: url, options: o, ignores: ignores}, nil
}

func (e *emulator) close() { _ = e.server.Close() } // its database is in memory, so nothing can be lost

// observe runs the command in a new sandbox, under the run's scenario.
func (e *emulator) observe(ctx context.Context, run *Run, timeout time.Duration) (_ Observed, err error) {
	sandbox, err := e.server.Lab.Create(lab.Settings{})
	if err != nil {
		return Observed{}, err
	}
	defer func() { err = errors.Join(err, sandbox.Delete(context.WithoutCancel(ctx))) }()
	for _, spec := range run.Scenario.faults {
		spec.Operation = run.Operation
		if _, err := sandbox.Arm(spec); err != nil {
			return Observed{}, err
		}
	}
	dir, err := os.MkdirTemp("", "onceplane-run-")
	if err != nil {
		return Observed{}, err
	}
	defer os.RemoveAll(dir)

	env := sandbox.Env(e.url)
	exit, err := child.Run(ctx, child.Command{Args: e.options.Command, Env: e.environment(env, dir), Timeout: timeout})
	if err != nil {
		return Observed{}, err
	}
	record, err := finished(ctx, sandbox)
	if err != nil {
		return Observed{}, err
	}
	exit.Output = maskOutput(exit.Output, env, record.Entries)
	findings := verdict.Judge(record, nil, e.ignores).Findings
	for i := range record.Entries {
		record.Entries[i] = record.Entries[i].Masked()
	}
	return Observed{Exit: exit, Entries: record.Entries, Missed: record.Missed, Findings: findings}, nil
}

func (e *emulator) environment(env map[string]string, dir string) []string {
	variables := []string{"ONCEPLANE_RUN_DIR=" + dir}
	for name, value := range env {
		variables = append(variables, name+"="+value)
	}
	fill := strings.NewReplacer("{url}", e.url, "{token}", env["ONCEPLANE_TOKEN"], "{project}", env["ONCEPLANE_PROJECT"])
	for _, variable := range e.options.Env {
		variables = append(variables, fill.Replace(variable))
	}
	return variables
}

// finished lets the work that the command left behind commit, and returns the journal once all has.
func finished(ctx context.Context, sandbox *lab.Sandbox) (journal.Snapshot, error) {
	for {
		record := sandbox.Journal.Snapshot()
		if !slices.ContainsFunc(record.Entries, func(e journal.Entry) bool { return e.Working }) {
			return record, nil
		}
		if err := sandbox.Faults.ReleaseAll(ctx); err != nil {
			return record, err
		}
		select {
		case <-sandbox.Journal.Changed(record.Revision):
		case <-ctx.Done():
			return record, ctx.Err()
		}
	}
}

// shortestSecret keeps a word that only has a secret's name, such as the value of a tag "key", from being
// hidden all over a command's output.
const shortestSecret = 16

// maskOutput hides the sandbox's credentials, and any that the emulator gave out, in what a command printed.
func maskOutput(output string, env map[string]string, entries []journal.Entry) string {
	_, azureKey, _ := strings.Cut(env["COMMUNICATION_CONNECTION_STRING"], "accesskey=")
	secrets := []string{env["ONCEPLANE_TOKEN"], env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"], env["GREM_API_KEY"], azureKey}
	for i := range entries {
		secrets = append(secrets, entries[i].Response.Secrets()...)
	}
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			output = strings.ReplaceAll(output, secret, "***")
		}
	}
	return journal.Mask(output)
}
