// Package inflight bounds the memory that the running requests of this process hold.
//
// [Handler] gives each request an account. Work that needs much memory calls [Take] first, or reads through [Body].
// Large responses are counted as they are written. All of it is given back when the handler returns. Small requests
// are not counted, so they never wait and take no lock.
//
// Of this module it imports only refusal.
package inflight

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
)

const (
	// Limit is how many bytes all requests together may hold.
	Limit = 128 << 20
	// largestShare is the most that one request counts for. So any request can run, and leaves room for lesser ones.
	largestShare = Limit * 3 / 4
	// small is the most that is not counted: about what a connection costs anyway.
	small = 32 << 10

	longestWait = 30 * time.Second
	mostWaiting = 256
	// longestPause is how long a client may take to move [small] bytes while others wait for room.
	longestPause = 5 * time.Second
	// maxDiscard is how much of a refused body is read and thrown away.
	maxDiscard = 64 << 20
)

// ErrFull refuses a request for which there is no room. It is a [refusal.Unavailable].
var ErrFull = refusal.Unavailable.Errorf(
	"The server is at its limit of %d MiB in flight. Retry, or send fewer large requests at once.", Limit>>20)

// process is shared by every server and port, since they share the memory too.
var process budget

// An account is what one request holds.
type account struct {
	budget  *budget
	header  http.Header // of the response
	control *http.ResponseController

	// These belong to the request's goroutine.
	counted bool // the budget knows of it
	refused bool

	// These are guarded by the budget's lock.
	taken       int64     // for work
	unsent      int64     // of the write that is under way
	pausedSince time.Time // zero unless it waits for its client
	cutOff      bool
}

// held does not add the two, since the memory for work includes its result.
func (a *account) held() int64 { return max(a.taken, a.unsent) }

type accountKey struct{}

// Handler holds the requests of a listener to the limit, and gives each client a time to take its response.
func Handler(next http.Handler) http.Handler { return process.handler(next) }

func (b *budget) handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out := &sender{ResponseWriter: w, multiplexed: r.ProtoMajor > 1}
		out.account = account{budget: b, header: w.Header(), control: http.NewResponseController(w)}
		defer out.renewDeadline() // for what net/http sends once the handler has returned
		defer out.account.close()

		next.ServeHTTP(out, r.WithContext(context.WithValue(r.Context(), accountKey{}, &out.account)))

		if out.account.refused {
			out.account.close()
			out.Flush()
			// Many clients read no response until they have sent it all, and would see only a closed connection.
			_ = out.account.control.SetReadDeadline(time.Now().Add(longestPause))
			_, _ = io.CopyN(io.Discard, r.Body, maxDiscard)
		}
	})
}

// Take counts so many more bytes for the request, until its handler returns. If there is no room it waits, and
// may fail with [ErrFull]. Call it from the handler's goroutine, with no lock or transaction held. Outside a
// [Handler] it does nothing.
func Take(ctx context.Context, bytes int64) error {
	a, ok := ctx.Value(accountKey{}).(*account)
	if !ok || bytes <= small {
		return nil
	}
	return a.take(ctx, bytes)
}

// TryTake is [Take] for a caller that must not wait, as within a transaction.
func TryTake(ctx context.Context, bytes int64) error {
	over, cancel := context.WithCancel(ctx)
	cancel()
	return Take(over, bytes)
}

func (a *account) take(ctx context.Context, bytes int64) error {
	a.counted = true
	if !a.budget.take(ctx, a, bytes) {
		return a.refuse()
	}
	return nil
}

func (a *account) refuse() error {
	a.refused = true
	a.header.Set("Retry-After", "1")
	a.header.Set("Connection", "close") // or net/http would wait for the rest of the body before it answers
	return ErrFull
}

func (a *account) close() {
	if a.counted {
		a.budget.release(a)
	}
}
