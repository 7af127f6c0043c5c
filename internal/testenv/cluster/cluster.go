// Package cluster runs a throwaway PostgreSQL server on loopback, for tests and the torture command. It
// imports nothing from the emulator.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// ErrNotInstalled is returned by [New].
var ErrNotInstalled = errors.New("PostgreSQL's initdb is neither on PATH nor under /usr/lib/postgresql")

// settings leave out fsync, which matters only when the machine itself goes down.
const settings = `
listen_addresses = '127.0.0.1'
port = %d
unix_socket_directories = ''
max_connections = 400
shared_buffers = 32MB
fsync = off
`

// janitorScript waits for its input to close, which it does however this process ends.
const janitorScript = `read -r _; "$0" stop --pgdata=data --mode=immediate; rm -rf "$1"`

// A Cluster is one server with its own folder. Neither outlives this process.
type Cluster struct {
	// URL connects as the superuser.
	URL string

	bin, dir string
	account  *syscall.SysProcAttr
	janitor  *exec.Cmd
	lifeline io.Closer
}

// New makes a cluster and starts it.
func New() (_ *Cluster, err error) {
	c := &Cluster{}
	if c.bin, err = findPrograms(); err != nil {
		return nil, err
	}
	if c.dir, err = os.MkdirTemp("", "onceplane-postgres-"); err != nil {
		return nil, err
	}
	if err := c.startJanitor(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(c.dir))
	}
	if err := c.create(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func findPrograms() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		path, err = filepath.EvalSymlinks(path)
		return filepath.Dir(path), err
	}
	// Debian and Ubuntu keep the server's programs off PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", ErrNotInstalled
}

func (c *Cluster) startJanitor() (err error) {
	if c.account, err = account(c.dir); err != nil {
		return err
	}
	c.janitor = c.command("sh", "-c", janitorScript, filepath.Join(c.bin, "pg_ctl"), c.dir)
	if c.lifeline, err = c.janitor.StdinPipe(); err != nil {
		return err
	}
	return c.janitor.Start()
}

func (c *Cluster) create() error {
	password := rand.Text()
	// The folder is what keeps the file private: the server's account may not be the one that writes it.
	if err := os.WriteFile(filepath.Join(c.dir, "password"), []byte(password), 0o644); err != nil {
		return err
	}
	err := c.run("initdb", "--pgdata=data", "--username=onceplane", "--pwfile=password", "--auth=scram-sha-256",
		"--encoding=UTF8", "--no-locale", "--no-sync")
	if err != nil {
		return err
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	c.URL = fmt.Sprintf("postgres://onceplane:%s@127.0.0.1:%d/postgres?sslmode=disable", password, port)
	file := filepath.Join(c.dir, "data", "postgresql.auto.conf")
	if err := os.WriteFile(file, fmt.Appendf(nil, settings, port), 0o600); err != nil {
		return err
	}
	return c.Start()
}

// freePort stays below the ports that the kernel hands out, so that none takes it during a restart.
func freePort() (port int, err error) {
	for range 20 {
		port = 20000 + mathrand.IntN(12000)
		var listener net.Listener
		if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, err
}

// Start starts the server after a [Cluster.Crash], and waits until it takes connections.
func (c *Cluster) Start() error {
	err := c.run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait")
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(c.dir, "log"))
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

// Crash stops the server with no checkpoint and no regard for its clients.
func (c *Cluster) Crash() error { return c.run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") }

// Close stops the server and removes its folder.
func (c *Cluster) Close() error { return errors.Join(c.lifeline.Close(), c.janitor.Wait()) }

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir = c.dir
	cmd.SysProcAttr = c.account
	return cmd
}

func (c *Cluster) run(program string, args ...string) error {
	if output, err := c.command(filepath.Join(c.bin, program), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, output)
	}
	return nil
}
