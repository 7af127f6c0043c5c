// Command cmd runs package torture on a built server. It exits 1 on a violation, and 2 if it could not judge.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/onceplane/onceplane/e2e/torture"
	"github.com/onceplane/onceplane/internal/testenv/cluster"
)

type flags struct {
	Binary   string        `arg:"" type:"existingfile" help:"The onceplane command to run."`
	Postgres bool          `help:"Start a throwaway PostgreSQL server, and crash it too. The default is a SQLite file."`
	Replicas int           `default:"1" help:"Servers on the one database."`
	Clients  int           `default:"8" help:"Clients at work at once."`
	Kills    int           `default:"200" help:"Times that a server is killed under load."`
	Seed     uint64        `default:"1" help:"Seeds the clients' choices and the kills' schedule."`
	Timeout  time.Duration `default:"20m" help:"When to give up."`
}

func main() {
	var f flags
	kong.Parse(&f, kong.Name("torture"), kong.Description("Kill Onceplane servers under load, and audit the result."))
	began := time.Now()
	report, err := f.run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "torture:", err)
		os.Exit(2)
	}
	fmt.Printf(`kills       %d under load, %d while starting, %d of the database
writes      %d creates, %d deletes, %d conditional updates
retried     %d writes, of which %d keyed ones had committed
replays     %d compared
took        %s
violations  %d
`, report.Kills, report.StartupKills, report.DatabaseCrashes, report.Creates, report.Deletes, report.Updates,
		report.Retried, report.Recovered, report.Replays, time.Since(began).Round(time.Second), len(report.Violations))
	for _, violation := range report.Violations {
		fmt.Printf("  %s: %s\n", violation.Kind, violation.Detail)
	}
	if len(report.Violations) > 0 {
		os.Exit(1)
	}
}

func (f *flags) run() (_ *torture.Report, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	cfg := torture.Config{Binary: f.Binary, Replicas: f.Replicas, Clients: f.Clients, Kills: f.Kills, Seed: f.Seed}
	if f.Postgres {
		if cfg.Postgres, err = cluster.New(); err != nil {
			return nil, err
		}
		defer cfg.Postgres.Close()
	}
	return torture.Run(ctx, cfg)
}
