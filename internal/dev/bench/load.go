package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

const connections = 16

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

// leadIn outlasts an operation, so that a window of creates also pays for ending as many operations.
const leadIn = 1200 * time.Millisecond

// rate is the answers a second in a window of steady load.
func (p *process) rate(ctx context.Context, w workload, window time.Duration) (float64, error) {
	var answers atomic.Int64
	opens := time.Now().Add(leadIn)
	group, ctx := errgroup.WithContext(ctx)
	for range connections {
		group.Go(func() error {
			return p.send(w, func(io.Reader) (bool, error) {
				open := time.Since(opens)
				if open >= 0 && open < window {
					answers.Add(1)
				}
				return open < window, ctx.Err()
			})
		})
	}
	err := group.Wait()
	return float64(answers.Load()) / window.Seconds(), err
}

// fill creates volumes, each under its own key, until the server has n.
func (p *process) fill(ctx context.Context, n int) error {
	added := make([]created, n-len(p.stored))
	group, ctx := errgroup.WithContext(ctx)
	for share := range slices.Chunk(added, len(added)/connections+1) {
		group.Go(func() error { return p.createAll(ctx, share) })
	}
	err := group.Wait()
	p.stored = append(p.stored, added...)
	return err
}

// createAll sends a create for each element, on one connection, and fills the element in.
func (p *process) createAll(ctx context.Context, rest []created) error {
	noted := create
	noted.request = func(*process) string {
		rest[0].key = uuid.New()
		return post(rest[0].key)
	}
	return p.send(noted, func(body io.Reader) (bool, error) {
		var op struct {
			ResourceID string `json:"resource_id"`
		}
		err := json.UnmarshalRead(body, &op)
		rest[0].volumeID, rest = op.ResourceID, rest[1:]
		return len(rest) > 0, cmp.Or(err, ctx.Err())
	})
}
