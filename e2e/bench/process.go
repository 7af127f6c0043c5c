package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/testenv/environ"
)

// A process is a running contender.
type process struct {
	contender
	addr string
	cmd  *exec.Cmd
	// startup is the time from its start to its response to a first create.
	startup time.Duration
	stored  []created
}

func (c contender) launch(ctx context.Context) (*process, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &process{contender: c, addr: free.Addr().String()}
	_, port, _ := net.SplitHostPort(p.addr)
	if err := free.Close(); err != nil {
		return nil, err
	}
	args, stderr := c.command(port), new(bytes.Buffer)
	p.cmd = exec.CommandContext(ctx, args[0], args[1:]...)
	p.cmd.Env = environ.Clean()
	p.cmd.Stderr = stderr
	began := time.Now()
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	for ; time.Since(began) < time.Minute && ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		if err = p.connect(c.create.run); err == nil {
			p.startup = time.Since(began)
			return p, nil
		}
	}
	p.stop()
	return nil, fmt.Errorf("%s did not answer: %w\n%s", c.name, errors.Join(err, ctx.Err()), stderr)
}

func launchAll(ctx context.Context, contenders ...contender) (running []*process, _ error) {
	for _, c := range contenders {
		p, err := c.launch(ctx)
		if err != nil {
			stopAll(running)
			return nil, err
		}
		running = append(running, p)
	}
	return running, nil
}

func stopAll(running []*process) {
	for _, p := range running {
		p.stop()
	}
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// cacheFile reads the server's database file, if it has one, into the system's cache. Some hosts drop what has lain
// idle for a minute, and a rate would then be their disk's.
func (p *process) cacheFile() error {
	path, ok := strings.CutPrefix(p.cmd.Args[len(p.cmd.Args)-1], "--db=")
	if !ok {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, file)
	return errors.Join(err, file.Close())
}

// residentMB is the process's resident memory.
func (p *process) residentMB(ctx context.Context) (float64, error) {
	output, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(p.cmd.Process.Pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("ps: %w", err)
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	return kibibytes * 1024 / 1e6, err
}

// cpu is the time for which the process's threads have run. It needs Linux.
func (p *process) cpu() (total time.Duration, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.cmd.Process.Pid))
	if threads == nil {
		return 0, errors.New("this part reads a process's CPU time from Linux's /proc")
	}
	for _, thread := range threads {
		var ran time.Duration
		text, err := os.ReadFile(thread)
		if err == nil {
			_, err = fmt.Sscan(string(text), &ran)
		}
		if err != nil {
			return 0, err
		}
		total += ran
	}
	return total, nil
}

// peakMB is the most memory that the process has had resident. It needs Linux.
func (p *process) peakMB() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	_, value, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(value, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}
