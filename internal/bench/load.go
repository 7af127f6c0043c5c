package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

const (
	connections = 16
	volumes     = "/api/v1/scopes/demo/volume/volumes"
	headers     = " HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer pc_local\r\n"
	volume      = `{"name": "data", "size_gb": 10}`
)

// A workload is one kind of request. It is written to the socket as text, to leave the CPU to the server.
type workload struct {
	name    string
	status  int
	request func(p *process) string
}

var (
	create = workload{"keyed create", http.StatusAccepted, func(*process) string { return post(uuid.NewString()) }}
	replay = workload{"replay", http.StatusAccepted, func(*process) string { return post("first") }}
	get    = workload{"GET by id", http.StatusOK, func(p *process) string { return "GET " + volumes + "/" + p.volumeID + headers + "\r\n" }}
	list   = workload{"page of 50", http.StatusOK, func(*process) string { return "GET " + volumes + headers + "\r\n" }}
)

func post(key string) string {
	return fmt.Sprintf("POST %s%sContent-Type: application/json\r\nIdempotency-Key: %s\r\nContent-Length: %d\r\n\r\n%s",
		volumes, headers, key, len(volume), volume)
}

// send repeats a request on one connection for as long as next, which gets each answer's body, says so.
// Any other status than the workload's is an error, so that no server is timed on its refusals.
func (p *process) send(w workload, next func(body io.Reader) (bool, error)) error {
	conn, err := net.Dial("tcp", p.addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	reader := bufio.NewReaderSize(conn, 32<<10)
	for more := true; more; {
		if _, err := io.WriteString(conn, w.request(p)); err != nil {
			return err
		}
		response, err := http.ReadResponse(reader, nil)
		if err != nil {
			return err
		}
		if response.StatusCode != w.status {
			body, _ := io.ReadAll(response.Body)
			return fmt.Errorf("%s answered a %s with %s: %s", p.name, w.name, response.Status, body)
		}
		if more, err = next(response.Body); err != nil {
			return err
		}
		if err := response.Body.Close(); err != nil { // reads the rest
			return err
		}
	}
	return nil
}

func (p *process) once(w workload) (body []byte, err error) {
	err = p.send(w, func(r io.Reader) (bool, error) {
		body, err = io.ReadAll(r)
		return false, err
	})
	return body, err
}

// load keeps all connections busy for as long as more, which is called after each answer, says so.
func (p *process) load(ctx context.Context, w workload, more func() bool) error {
	group, ctx := errgroup.WithContext(ctx)
	for range connections {
		group.Go(func() error { return p.send(w, func(io.Reader) (bool, error) { return more(), ctx.Err() }) })
	}
	return group.Wait()
}

// leadIn outlasts an operation, so that a window of creates also pays for ending as many operations.
const leadIn = 1200 * time.Millisecond

// rate is the answers a second in a window of steady load.
func (p *process) rate(ctx context.Context, w workload, window time.Duration) (float64, error) {
	var answers atomic.Int64
	opens := time.Now().Add(leadIn)
	err := p.load(ctx, w, func() bool {
		open := time.Since(opens)
		if open >= 0 && open < window {
			answers.Add(1)
		}
		return open < window
	})
	return float64(answers.Load()) / window.Seconds(), err
}

// fill creates about n volumes, each under its own key.
func (p *process) fill(ctx context.Context, n int) error {
	var answers atomic.Int64
	return p.load(ctx, create, func() bool { return answers.Add(1) <= int64(n-connections) })
}
