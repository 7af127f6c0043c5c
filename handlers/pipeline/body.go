package pipeline

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/onceplane/onceplane/internal/bom"
	"github.com/onceplane/onceplane/internal/coding"
	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/refusal"
)

// maxDiscard is how much of an oversized body is read and thrown away. Many clients read no response until
// they have sent it all, and would take a closed connection for a network fault, and retry.
const maxDiscard = 32 << 20

// ReadBody returns a request's body as it was sent, and decompressed without a byte-order mark. It removes
// the request's Content-Encoding.
func ReadBody(r *http.Request, limit int64) (raw, body []byte, err error) {
	if r.ContentLength == 0 {
		return nil, nil, nil
	}
	if r.ContentLength > limit {
		// A client that waits for 100 Continue never sends it, as long as nothing is read.
		if r.ContentLength <= maxDiscard && r.Header.Get("Expect") == "" {
			discard(r.Body)
		}
		return nil, nil, bodyError(&http.MaxBytesError{Limit: limit})
	}
	if raw, err = io.ReadAll(http.MaxBytesReader(nil, inflight.Body(r, limit), limit)); err != nil {
		if int64(len(raw)) == limit {
			discard(r.Body)
			return nil, nil, bodyError(err)
		}
		gaveUp := errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, inflight.ErrFull)
		return nil, nil, &incompleteBody{raw, gaveUp, bodyError(err)}
	}
	switch encoding := strings.ToLower(strings.Join(r.Header.Values("Content-Encoding"), ", ")); {
	case len(raw) == 0 || encoding == "" || encoding == "identity":
		body = raw
	case coding.IsGzip(encoding):
		if body, err = gunzip(r.Context(), raw, limit); err != nil {
			return nil, nil, bodyError(err)
		}
	default:
		return nil, nil, refusal.UnsupportedMediaType.Errorf(
			"Content-Encoding %q is not supported. Send the body as it is, or with gzip.", refusal.Excerpt(encoding))
	}
	r.Header.Del("Content-Encoding")
	return raw, bom.Trim(body), nil
}

// An incompleteBody is the refusal of a body that stopped coming.
type incompleteBody struct {
	start    []byte
	timedOut bool // the client is still there
	error
}

func (e *incompleteBody) Unwrap() error { return e.error }

func discard(body io.Reader) { _, _ = io.CopyN(io.Discard, body, maxDiscard) } // it is refused either way

func gunzip(ctx context.Context, compressed []byte, limit int64) ([]byte, error) {
	plain, err := coding.NewReader("gzip", bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	counted := io.NopCloser(inflight.Expanded(ctx, plain, limit))
	return io.ReadAll(http.MaxBytesReader(nil, counted, limit))
}

func bodyError(err error) error {
	if errors.Is(err, inflight.ErrFull) {
		return err
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusal.PayloadTooLarge.Errorf("The body is over the limit of %s, which applies after decompression too.",
			humanize.IBytes(uint64(tooLarge.Limit)))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refusal.BadRequest.Errorf("The body did not arrive within the time limit of 60 seconds, or under `onceplane check` it stalled for 5.")
	}
	return refusal.BadRequest.Errorf("The body could not be read: %v.", err)
}
