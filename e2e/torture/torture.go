// Package torture kills servers under load, and audits what their clients were told against what is left.
// It meets the server only as a process and over HTTP, and imports none of its code but the API's types.
//
//   - The load. Clients create and delete volumes, with idempotency keys. They send some requests twice at once, and
//     resend old ones. They also compete to update three volumes with If-Match. They retry correctly, on any replica.
//   - The kills. Servers get SIGKILL and are started again. Every tenth time, a server that is still starting is killed
//     too, and PostgreSQL is shut down at once. On PostgreSQL, a kill seldom falls between a commit and its response.
//   - The audit. It compares the remaining volumes and operations with what the clients were told, and every replay
//     with the first response, byte for byte. Porcupine checks that the conditional updates are linearizable.
//
// The suite e2e/durability shows that the audit can fail, on a server that commits a write and its key separately.
package torture

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onceplane/onceplane/internal/testenv/cluster"
)

const (
	operationDelay = 50 * time.Millisecond
	// Every tenth kill comes with one of a server that is still starting, and with a crash of PostgreSQL.
	heavyEvery = 10
	// sharedVolumes is how many volumes all clients compete to update.
	sharedVolumes = 3
)

// Config describes a run.
type Config struct {
	// Binary is the path of the onceplane command.
	Binary string
	// Postgres, if set, is the database of Replicas servers, and is crashed too. Otherwise they share a SQLite file.
	Postgres *cluster.Cluster

	Replicas, Clients, Kills int
	// Seed decides each client's choices and the kills' schedule. How they interleave is up to the machine.
	Seed uint64
}

// A Report counts what a run did, and lists what it found.
type Report struct {
	Kills, StartupKills, DatabaseCrashes int
	Creates, Deletes, Updates            int
	// Retried counts the writes with an attempt whose outcome was unknown. Recovered counts the creates and
	// deletes among them that had committed, so that the retry got a replay.
	Retried, Recovered int
	Replays            int

	Violations []Violation
}

// Run ends when its kills are done, or fails when ctx ends. An error means that it could not judge.
func Run(ctx context.Context, cfg Config) (*Report, error) {
	if cfg.Replicas < 1 || cfg.Clients < 1 || cfg.Kills < 1 {
		return nil, errors.New("a run needs at least one replica, one client and one kill")
	}
	dir, err := os.MkdirTemp("", "onceplane-torture-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	database := filepath.Join(dir, "torture.db")
	if cfg.Postgres != nil {
		database = cfg.Postgres.URL
	}
	r := &run{Config: cfg, fleet: newFleet(cfg.Binary, database, cfg.Replicas), dice: rand.New(rand.NewPCG(cfg.Seed, 0))}
	defer r.fleet.stop()
	return r.execute(ctx)
}

type run struct {
	Config
	fleet  *fleet
	dice   *rand.Rand
	report Report
}

func (r *run) execute(ctx context.Context) (*Report, error) {
	// The first kill may fall in the first migration, and then all replicas migrate at once.
	if err := r.killStarting(ctx); err != nil {
		return nil, err
	}
	if err := r.fleet.startAll(ctx); err != nil {
		return nil, err
	}
	auditor := newClient(r.fleet, "shared", r.Seed, 0)
	if err := auditor.createShared(ctx); err != nil {
		return nil, err
	}
	clients, err := r.underLoad(ctx, auditor.shared)
	if err != nil {
		return nil, err
	}
	evidence, err := auditor.gather(ctx, clients)
	if err != nil {
		return nil, err
	}
	r.report.count(evidence)
	r.report.Violations = Audit(evidence)
	return &r.report, nil
}

// underLoad runs the clients until the kills are over, and each has had a definite response to its last request.
func (r *run) underLoad(ctx context.Context, shared []string) ([]*client, error) {
	group, ctx := errgroup.WithContext(ctx)
	working, finish := context.WithCancel(ctx)
	defer finish()
	clients := make([]*client, r.Clients)
	for i := range clients {
		c := newClient(r.fleet, fmt.Sprint("client", i), r.Seed, i+1)
		c.shared = shared
		clients[i] = c
		group.Go(func() (err error) {
			for working.Err() == nil && err == nil {
				err = c.step(ctx)
			}
			return err
		})
	}
	group.Go(func() (err error) {
		defer finish()
		for r.report.Kills < r.Kills && err == nil {
			err = r.killOne(ctx)
		}
		return err
	})
	return clients, group.Wait()
}

func (r *run) killOne(ctx context.Context) error {
	if err := r.awaitWork(ctx); err != nil {
		return err
	}
	victim := r.dice.IntN(r.Replicas)
	if err := r.fleet.kill(victim); err != nil {
		return err
	}
	r.report.Kills++
	heavy := r.report.Kills%heavyEvery == 0
	if heavy {
		if err := r.killStarting(ctx); err != nil {
			return err
		}
	}
	if err := r.fleet.start(ctx, victim); err != nil || !heavy || r.Postgres == nil {
		return err
	}
	if err := r.awaitWork(ctx); err != nil {
		return err
	}
	r.report.DatabaseCrashes++
	return errors.Join(r.Postgres.Crash(), r.Postgres.Start())
}

// awaitWork paces the kills by answers and not by time, so that a slow machine tests as much as a fast one.
// It ends with a pause that is long beside one request, or a kill would always come early in the next.
func (r *run) awaitWork(ctx context.Context) error {
	began := time.Now()
	answers := 10 + r.dice.IntN(40)
	share := r.dice.Float64()
	for range answers {
		select {
		case <-r.fleet.answered:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return pause(ctx, time.Duration(10*share*float64(time.Since(began))/float64(answers)))
}

func (r *run) killStarting(ctx context.Context) error {
	r.report.StartupKills++
	return r.fleet.killStarting(ctx, time.Duration(r.dice.Int64N(int64(50*time.Millisecond))))
}

func (r *Report) count(e *Evidence) {
	for _, w := range e.Writes {
		r.Creates += oneIf(!w.Delete)
		r.Deletes += oneIf(w.Delete)
		r.Retried += oneIf(w.Retried)
		r.Recovered += oneIf(w.Recovered)
		r.Replays += len(w.Answers) - 1
	}
	for _, access := range e.Accesses {
		r.Updates += oneIf(access.Expect != 0)
		r.Retried += oneIf(access.Expect != 0 && access.Retried)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
