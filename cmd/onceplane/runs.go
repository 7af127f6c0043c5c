package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/config"
	"github.com/onceplane/onceplane/lab/report"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/run/proxied"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/server/emulated"
)

// runFlags are what check and probe take beside their method's options.
type runFlags struct {
	Config  string       `name:"config" placeholder:"FILE" predictor:"file" help:"Read the settings from this file. With no command after --, the default is onceplane.yaml."`
	Reports report.Paths `embed:""`
	Command []string     `arg:"" optional:"" passthrough:"partial" help:"The command to run, and its arguments, after --."`

	file *config.File // nil if none was read
}

// command returns the words after --.
func (f *runFlags) command() []string {
	if len(f.Command) > 0 && f.Command[0] == "--" {
		return f.Command[1:]
	}
	return f.Command
}

// run makes the runs of a method, writes the reports, and ends with the exit code of the result. The state is a
// file for the emulator to start from, or empty.
func (f *runFlags) run(ctx context.Context, method run.Method, state string) error {
	result, err := f.conduct(ctx, method, state)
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

// conduct writes no file until all the flags have proved usable.
func (f *runFlags) conduct(ctx context.Context, method run.Method, state string) (verdict.Result, error) {
	// The command is out of the terminal's reach, so nothing that can be caught may end this process before it.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	files, err := report.NewFiles(f.Reports)
	if err != nil {
		return "", f.file.Locate(err)
	}
	profile := method.Profile()
	target, closeTarget, err := openTarget(profile.Options, state)
	if err != nil {
		return "", f.file.Locate(err)
	}
	defer closeTarget()
	runner, err := run.NewRunner(method, target)
	if err != nil {
		return "", f.file.Locate(err)
	}
	if err := files.Begin(profile); err != nil {
		return "", err
	}

	killOrphans := child.AdoptOrphans()
	terminal := report.NewTerminal(os.Stdout)
	finished := runner.Conduct(ctx, terminal)
	terminal.Close(finished)
	killOrphans()
	stop() // a named pipe may keep the report waiting for a reader
	result := finished.Result()
	if finished.OnlyListed && len(finished.Clean.Problems) == 0 {
		result = verdict.Pass // for the exit code: the listing has worked
	}
	return result, files.Save(finished)
}

// openTarget starts what the options name: the proxy, the mock or the emulator. None keeps anything that a failure
// to close could lose.
func openTarget(options *run.Options, state string) (_ run.Target, closeTarget func(), _ error) {
	apis, err := options.LoadAPIs()
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range apis.Warnings() {
		fmt.Fprintln(os.Stderr, "onceplane: warning:", visible.Text(warning))
	}
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})) // the cause of a 500
	listening, err := run.NewListening(options, apis, logger)
	if err != nil {
		return nil, nil, err
	}
	stopListening := func() { _ = listening.Close() }
	if options.OnlyUpstreams() {
		return proxied.New(listening), stopListening, nil
	}
	emulator, err := emulated.New(emulated.Config{
		CloudSpec: onceplane.Spec(),
		Addr:      options.Addr,
		Listening: listening,
		State:     state,
		Logger:    logger,
	})
	if err != nil {
		stopListening()
		return nil, nil, err
	}
	return emulator, func() {
		_ = emulator.Close()
		stopListening()
	}, nil
}
