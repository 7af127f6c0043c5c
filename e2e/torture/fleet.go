package torture

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onceplane/onceplane/internal/testenv/environ"
)

// A fleet is the servers of one database. Clients only read its replicas' URLs.
type fleet struct {
	binary, database, token string
	replicas                []replica
	// answered gets each definite response for which someone is waiting.
	answered chan struct{}
	began    time.Time
}

type replica struct {
	url atomic.Pointer[string] // nil while it is down
	cmd *exec.Cmd
	log bytes.Buffer
}

func newFleet(binary, database string, replicas int) *fleet {
	return &fleet{
		binary: binary, database: database, token: rand.Text(),
		replicas: make([]replica, replicas), answered: make(chan struct{}), began: time.Now(),
	}
}

func (f *fleet) command(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, f.binary, "serve", "--addr=127.0.0.1:0", "--log-level=error",
		"--db="+f.database, "--api-token="+f.token, "--operation-delay="+operationDelay.String())
	cmd.Env = environ.Clean()
	return cmd
}

func (f *fleet) startAll(ctx context.Context) error {
	var group errgroup.Group
	for i := range f.replicas {
		group.Go(func() error { return f.start(ctx, i) })
	}
	return group.Wait()
}

// start returns once the replica listens. It runs on after ctx has ended.
func (f *fleet) start(ctx context.Context, i int) error {
	r := &f.replicas[i]
	cmd := f.command(context.WithoutCancel(ctx))
	r.log.Reset()
	cmd.Stderr = &r.log
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	r.cmd = cmd
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	url, listening := strings.CutPrefix(strings.TrimSpace(line), "onceplane listening on ")
	if !listening {
		_ = f.kill(i) // its error repeats this one
		return fmt.Errorf("a server did not start: %s%s", line, &r.log)
	}
	r.url.Store(&url)
	return nil
}

// kill fails if the replica had ended by itself, or had panicked.
func (f *fleet) kill(i int) error {
	r := &f.replicas[i]
	if r.cmd == nil {
		return nil
	}
	r.url.Store(nil)
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait() // the state says it
	state := r.cmd.ProcessState
	r.cmd = nil
	if state.Exited() || strings.Contains(r.log.String(), "panic") {
		return fmt.Errorf("a server failed by itself (%s): %s", state, &r.log)
	}
	return nil
}

// killStarting starts a further server, and kills it a moment later.
func (f *fleet) killStarting(ctx context.Context, after time.Duration) error {
	cmd := f.command(ctx)
	if err := cmd.Start(); err != nil {
		return err
	}
	err := pause(ctx, after)
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	return err
}

func (f *fleet) stop() {
	for i := range f.replicas {
		_ = f.kill(i) // the audit is over
	}
}

// now is the clock of the history.
func (f *fleet) now() int64 { return int64(time.Since(f.began)) }
