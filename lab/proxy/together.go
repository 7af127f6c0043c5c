package proxy

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// This file sends a probe's requests at the same instant.

const (
	// longestWaitForOthers is how long the open connections wait for the rest. A server with one thread may accept
	// only a few.
	longestWaitForOthers = 1500 * time.Millisecond
	// timeToAccept lets the server give each connection its thread before the requests come.
	timeToAccept = 20 * time.Millisecond
)

// Together opens a connection for each request, and then writes them all in one go.
func (w *Write) Together(ctx context.Context, label string, requests []*Request) []*Answer {
	gate := &gatedTransport{upstream: w.call.upstream, ready: make(chan *unfinished), opened: make(chan struct{})}
	answers := make([]*Answer, len(requests))
	var all sync.WaitGroup
	for i, r := range requests {
		all.Go(func() { answers[i] = w.send(ctx, label, r, gate) })
	}
	waiting := gate.collect(ctx, len(requests))
	time.Sleep(timeToAccept)
	for _, request := range waiting {
		_ = request.finish() // the read of its response fails too
	}
	close(gate.opened)
	all.Wait()
	return answers
}

// A gatedTransport leaves the end of each request for [Write.Together] to write.
type gatedTransport struct {
	upstream *Upstream
	ready    chan *unfinished
	opened   chan struct{} // once it is closed, a late request finishes by itself
}

func (g *gatedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	request, err := g.upstream.begin(r)
	if err != nil {
		return nil, err
	}
	select {
	case g.ready <- request:
	case <-g.opened:
		_ = request.finish() // the read of its response fails too
	}
	return readFinalResponse(request.conn, r)
}

// collect waits until so many requests are ready, or until it is time to go on without the rest.
func (g *gatedTransport) collect(ctx context.Context, wanted int) []*unfinished {
	var waiting []*unfinished
	limit := time.After(longestWaitForOthers)
	for len(waiting) < wanted {
		select {
		case request := <-g.ready:
			waiting = append(waiting, request)
		case <-limit:
			return waiting
		case <-ctx.Done():
			return nil
		}
	}
	return waiting
}

// readFinalResponse skips any 1xx response.
func readFinalResponse(conn net.Conn, r *http.Request) (*http.Response, error) {
	responses := bufio.NewReader(conn)
	for {
		response, err := http.ReadResponse(responses, r)
		if err != nil || response.StatusCode >= http.StatusOK {
			return response, err
		}
	}
}
