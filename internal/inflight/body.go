package inflight

import (
	"context"
	"io"
	"net/http"
	"time"
)

// bodyCopies is how many times its size a body counts for, since it is also decoded, parsed and answered.
const bodyCopies = 4

// Body returns the request's body, for a caller that keeps at most so many bytes of it in memory. Once a body proves
// not to be small, a read may wait for room, or fail with [ErrFull].
func Body(r *http.Request, mostKept int64) io.ReadCloser {
	if r.ContentLength >= 0 && r.ContentLength <= small {
		return r.Body
	}
	return io.NopCloser(newReader(r.Context(), r.Body, r.ContentLength, mostKept))
}

// Expanded is [Body] for what a request's body decompresses to.
func Expanded(ctx context.Context, plain io.Reader, mostKept int64) io.Reader {
	return newReader(ctx, plain, -1, mostKept)
}

func newReader(ctx context.Context, source io.Reader, length, mostKept int64) io.Reader {
	a, ok := ctx.Value(accountKey{}).(*account)
	if !ok {
		return source
	}
	return &reader{ctx: ctx, account: a, source: source, length: length, mostKept: mostKept}
}

type reader struct {
	ctx      context.Context
	account  *account
	source   io.Reader
	length   int64 // -1 if it is not known
	mostKept int64

	read    int64
	covered int64 // how much of the body has been taken for

	// A step is [small] bytes. A client that sends a byte now and then has paused all the same.
	stepBegan time.Time
	stepEnd   int64
}

func (r *reader) Read(p []byte) (int, error) {
	if r.read <= small {
		n, err := r.source.Read(p)
		r.read += int64(n)
		return n, err
	}
	if err := r.cover(); err != nil {
		return 0, err
	}
	if r.read >= r.stepEnd {
		r.stepBegan = time.Now()
		r.stepEnd = r.read + small
	}
	r.account.budget.notePause(r.account, r.stepBegan)
	n, err := r.source.Read(p)
	r.read += int64(n)
	cutOff := r.account.budget.notePause(r.account, time.Time{})
	if cutOff {
		return n, r.account.refuse()
	}
	return n, err
}

// cover takes room for the whole body at once if its length is known, and otherwise for twice what has come.
func (r *reader) cover() error {
	if r.read <= r.covered || r.covered == r.mostKept {
		return nil
	}
	wanted := r.length
	if wanted < 0 {
		wanted = 2 * r.read
	}
	wanted = min(wanted, r.mostKept)
	if err := r.account.take(r.ctx, bodyCopies*(wanted-r.covered)); err != nil {
		return err
	}
	r.covered = wanted
	r.stepEnd = 0 // the wait was not the client's
	return nil
}
