package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/onceplane/onceplane/cmd/onceplane/remote"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/lab/verdict"
)

type journalCommand struct {
	Follow    bool   `short:"f" env:"-" help:"Keep printing each request as it ends. With --json, print one on each line."`
	Operation string `env:"-" placeholder:"NAME" predictor:"operation" help:"Only requests to this operation."`
	Key       string `env:"-" placeholder:"KEY" help:"Only requests with this idempotency key."`
	Clear     bool   `env:"-" help:"Empty the journal, to start a new verdict. Resources, keys and faults stay."`

	Remote remoteFlags `embed:""`
}

func (c *journalCommand) Validate() error {
	if c.Clear && (c.Follow || c.Operation != "" || c.Key != "") {
		return errors.New("--clear empties the whole journal, and goes with none of --follow, --operation and --key")
	}
	return nil
}

func (c *journalCommand) Run(ctx context.Context) error {
	sandbox := c.Remote.sandbox()
	filter := remote.Filter{Operation: c.Operation, Key: c.Key}
	switch {
	case c.Clear:
		empty := admin.EntryList{Items: []admin.Entry{}}
		return show(&c.Remote, empty, sandbox.ClearJournal(ctx), saying[admin.EntryList]("The journal is empty."))
	case c.Follow:
		return trouble(sandbox.Follow(ctx, filter, c.printer()))
	}
	entries, err := sandbox.Journal(ctx, filter)
	return show(&c.Remote, entries, err, remote.JournalTable)
}

func (c *journalCommand) printer() func([]admin.Entry) error {
	if c.Remote.JSON {
		return func(entries []admin.Entry) (err error) {
			for _, e := range entries {
				err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(e))
			}
			return err
		}
	}
	unprinted := remote.JournalHeadings() // they wait until the server has answered
	return func(entries []admin.Entry) error {
		_, err := fmt.Print(unprinted)
		unprinted = ""
		for _, e := range entries {
			_, err = fmt.Print(remote.JournalLine(e))
		}
		return err
	}
}

type verdictCommand struct {
	Ignore []string `env:"-" placeholder:"RULE[:OPERATION]" help:"Do not fail on this rule."`

	Remote remoteFlags `embed:""`
}

func (*verdictCommand) Help() string {
	return "Judges the requests in the journal. " +
		"Exits 0 for a pass, 1 for a fail, and 2 if it is inconclusive or the server cannot be reached."
}

func (c *verdictCommand) Run(ctx context.Context) error {
	judged, err := c.Remote.sandbox().Verdict(ctx, c.Ignore)
	if err := show(&c.Remote, judged, err, remote.VerdictText); err != nil || judged.Result == verdict.Pass {
		return err
	}
	if judged.Result == verdict.Fail {
		os.Exit(1) // the verdict has said why
	}
	os.Exit(2)
	return nil
}

type contractCommand struct {
	All bool `env:"-" help:"List the operations that were not called too."`

	Remote remoteFlags `embed:""`
}

func (*contractCommand) Help() string {
	return "Lists the operations that were called, and each way in which a request violated the spec. " +
		"Exits 0 if there is no violation, 1 if there is one, and 2 if the server cannot be reached."
}

func (c *contractCommand) Run(ctx context.Context) error {
	report, err := c.Remote.sandbox().Contract(ctx)
	err = show(&c.Remote, report, err, func(r admin.Contract) string { return remote.ContractText(r, c.All) })
	if err == nil && len(report.Violations) > 0 {
		os.Exit(1) // the report has said why
	}
	return err
}
