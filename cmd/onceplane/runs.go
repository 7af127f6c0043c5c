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

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/lab/check"
	render "github.com/onceplane/onceplane/lab/report"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/run/proxied"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/server/emulated"
)

// runFlags are those that check and probe share.
type runFlags struct {
	FailFast  bool          `help:"Stop after the first run that fails."`
	Jobs      int           `default:"1" help:"How many runs go in parallel. Raise it only if they share no files."`
	Timeout   time.Duration `help:"The time limit of each run. The default is five times the clean run plus 60s, and 5m for the clean run."`
	Env       []string      `sep:"none" placeholder:"NAME=VALUE" help:"Set a variable for the command. {url}, {token} and {project} are filled in. With --upstream or --spec, so is {api}."`
	Setup     string        `placeholder:"COMMAND" help:"A shell command that runs before each run, with the same variables and no fault."`
	TLS       bool          `name:"tls" help:"Serve HTTPS, with a temporary certificate authority."`
	Addr      string        `placeholder:"HOST:PORT" help:"Where the emulator, the mock or the proxy listens. The default is a free port on 127.0.0.1."`
	PublicURL string        `placeholder:"URL" help:"The URL at which the command reaches --addr, if it runs in a container."`
	JUnit     string        `name:"junit" placeholder:"FILE" help:"Write a JUnit report."`
	JSON      string        `name:"json" placeholder:"FILE" help:"Write a JSON report."`
	HTML      string        `name:"html" placeholder:"FILE" help:"Write an HTML report, with the timeline of each run."`

	Proxy userAPIFlags `embed:"" group:"Your own API"`

	Command []string `arg:"" optional:"" passthrough:"partial" help:"The command to run, and its arguments, after --."`
}

// A conductor is [check.Check], or what takes its place in another subcommand.
type conductor func(context.Context, check.Options, check.Target, check.Progress) (*check.Report, error)

// run completes the options, makes the runs, writes the reports, and ends with the exit code of the result.
func (c *runFlags) run(ctx context.Context, conduct conductor, options check.Options) error {
	result, err := c.report(ctx, conduct, options)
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

func (c *runFlags) report(ctx context.Context, conduct conductor, options check.Options) (verdict.Result, error) {
	upstream, err := c.Proxy.config()
	if err != nil {
		return "", err
	}
	options.Command, options.FailFast, options.Jobs, options.Timeout = c.Command, c.FailFast, c.Jobs, c.Timeout
	options.Env, options.Setup, options.Upstream = c.Env, c.Setup, upstream
	options.Addr, options.PublicURL, options.TLS = c.Addr, c.PublicURL, c.TLS
	options.Logger = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})) // the cause of a 500
	if len(c.Command) > 0 && c.Command[0] == "--" {
		options.Command = c.Command[1:]
	}
	files := reportFiles{
		{flag: "--junit", path: c.JUnit, write: render.JUnit},
		{flag: "--json", path: c.JSON, write: render.JSON},
		{flag: "--html", path: c.HTML, write: render.HTML},
	}
	// A bad path should not cost a whole check, and last time's report must not pass for this one's.
	report := &check.Report{Options: options, Started: time.Now(), Obstacle: "the " + options.Name() + " did not finish"}
	if err := files.save(report); err != nil {
		return "", err
	}
	var finished *check.Report
	if options.Spec, err = c.Proxy.spec(); err == nil {
		finished, err = showRuns(ctx, conduct, options)
	}
	if err != nil {
		report.Obstacle = err.Error()
		return "", errors.Join(err, files.save(report))
	}
	return finished.Result(), files.save(finished)
}

// showRuns shows the runs on standard output as they go. It returns an error if they could not begin.
func showRuns(ctx context.Context, conduct conductor, options check.Options) (*check.Report, error) {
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
	report, err := conduct(ctx, options, target, terminal)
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
	return emulated.New(options, onceplane.Spec())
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
