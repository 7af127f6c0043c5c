package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/onceplane/onceplane/internal/check"
	"github.com/onceplane/onceplane/internal/check/child"
	"github.com/onceplane/onceplane/internal/check/emulated"
	"github.com/onceplane/onceplane/internal/check/proxied"
	"github.com/onceplane/onceplane/internal/check/render"
	"github.com/onceplane/onceplane/internal/lab/verdict"
)

type checkCommand struct {
	Operation  []string      `placeholder:"NAME" help:"Check only these operations, such as createVolume."`
	Fault      []string      `placeholder:"SCENARIO" help:"Run only these scenarios, such as drop_after."`
	Skip       []string      `placeholder:"NAME" help:"Leave out this scenario or operation."`
	Occurrence int           `placeholder:"N" help:"Strike only the Nth request of each operation."`
	Thorough   bool          `help:"Run every scenario but stale_read on every request."`
	Quick      bool          `help:"Check one operation of each retry class."`
	Ignore     []string      `placeholder:"RULE[:OPERATION]" help:"Do not fail on this rule of the verdict, or on brittle."`
	Strict     bool          `help:"Fail a run in which the command gave up, or on an upstream may have made a duplicate or ignored Retry-After."`
	FailFast   bool          `help:"Stop after the first run that fails."`
	Jobs       int           `default:"1" help:"Runs at a time. Raise it only if they share no files."`
	Timeout    time.Duration `help:"Limit of each run. The default is five times the clean run plus 60s, and 5m for the clean run."`
	Env        []string      `sep:"none" placeholder:"NAME=VALUE" help:"Set a variable for the command, with {url}, {token} and {project} filled in, or with --upstream {api}."`
	Setup      string        `placeholder:"COMMAND" help:"A shell command that runs before each run, with the same variables and no fault."`
	TLS        bool          `name:"tls" help:"Serve HTTPS, under a certificate authority that is made for this check."`
	Addr       string        `placeholder:"HOST:PORT" help:"Where the emulator listens. The default is a free port on 127.0.0.1."`
	PublicURL  string        `placeholder:"URL" help:"Where the command reaches the emulator, as from a container."`
	JUnit      string        `name:"junit" placeholder:"FILE" help:"Write a JUnit report."`
	JSON       string        `name:"json" placeholder:"FILE" help:"Write a JSON report."`
	HTML       string        `name:"html" placeholder:"FILE" help:"Write a report for people: one file, with the timeline of each run."`

	Proxy upstreamFlags `embed:"" group:"Your own API"`

	Command []string `arg:"" optional:"" passthrough:"partial" help:"The client to check, and its arguments, after --."`
}

func (*checkCommand) Help() string {
	return "Runs the command against an emulator of its own, first with nothing going wrong, then again for each request and each " +
		"way in which that request can go wrong. The command finds the emulator through ONCEPLANE_URL, ONCEPLANE_PROJECT " +
		"and ONCEPLANE_TOKEN. With --upstream it runs against your own server, through a proxy at ONCEPLANE_API_URL.\n\nExits 0 if nothing failed, 1 if something did, and 2 if it could not judge."
}

func (c *checkCommand) Run(ctx context.Context) error {
	result, err := c.run(ctx)
	code := 2
	if result == verdict.Fail {
		code = 1
	}
	if err != nil {
		return exitError{err, code}
	}
	if result != verdict.Pass {
		os.Exit(code) // the report has said why
	}
	return nil
}

// An exitError tells kong which code to exit with.
type exitError struct {
	error
	code int
}

func (e exitError) ExitCode() int { return e.code }

func (c *checkCommand) run(ctx context.Context) (verdict.Result, error) {
	upstream, err := c.Proxy.config()
	if err != nil {
		return "", err
	}
	options := check.Options{
		Command: c.Command, Operations: c.Operation, Faults: c.Fault, Quick: c.Quick, Ignore: c.Ignore, Strict: c.Strict,
		FailFast: c.FailFast, Jobs: c.Jobs, Timeout: c.Timeout, Env: c.Env, Addr: c.Addr, PublicURL: c.PublicURL,
		Skip: c.Skip, Occurrence: c.Occurrence, Thorough: c.Thorough, Setup: c.Setup, TLS: c.TLS, Upstream: upstream,
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})), // the cause of a 500
	}
	if len(c.Command) > 0 && c.Command[0] == "--" {
		options.Command = c.Command[1:]
	}
	files := reportFiles{
		{flag: "--junit", path: c.JUnit, write: render.JUnit},
		{flag: "--json", path: c.JSON, write: render.JSON},
		{flag: "--html", path: c.HTML, write: render.HTML},
	}
	// A bad path should not cost a whole check, and last time's report must not pass for this one's.
	report := &check.Report{Options: options, Started: time.Now(), Obstacle: "the check did not finish"}
	if err := files.save(report); err != nil {
		return "", err
	}
	finished, err := runCheck(ctx, options)
	if err != nil {
		report.Obstacle = err.Error()
		return "", errors.Join(err, files.save(report))
	}
	return finished.Result(), files.save(finished)
}

// runCheck shows the check on standard output as it goes. It returns an error if the check could not begin.
func runCheck(ctx context.Context, options check.Options) (*check.Report, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	// The command is out of the terminal's reach, so nothing that can be caught may end this process before it.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	target, err := newTarget(&options)
	if err != nil {
		return nil, err
	}
	defer target.Close() // it keeps nothing that could be lost
	defer child.AdoptOrphans()()

	terminal := render.NewTerminal(os.Stdout)
	report, err := check.Check(ctx, options, target, terminal)
	terminal.Close(report)
	return report, err
}

type target interface {
	check.Target
	io.Closer
}

func newTarget(options *check.Options) (target, error) {
	if options.Upstream.URL != "" {
		return proxied.New(options)
	}
	return emulated.New(options)
}

type reportFiles []reportFile

func (files reportFiles) save(report *check.Report) (err error) {
	for _, file := range files {
		err = errors.Join(err, file.save(report))
	}
	return err
}

// A reportFile is a flag that asks for the report in some format.
type reportFile struct {
	flag, path string
	write      func(io.Writer, *check.Report) error
}

// save writes the file, if the flag was given.
func (f reportFile) save(report *check.Report) error {
	if f.path == "" {
		return nil
	}
	file, err := os.Create(f.path)
	if err == nil {
		err = f.write(file, report)
	}
	if file != nil {
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.flag, err)
	}
	return nil
}
