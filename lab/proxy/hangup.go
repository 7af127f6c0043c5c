package proxy

import (
	"context"
	"net/http"
	"time"
)

// HangUp sends a request, and closes its connection after the pause. It reads no response.
func (w *Write) HangUp(ctx context.Context, label string, r *Request, pause time.Duration) *Answer {
	return w.send(ctx, label, r, hangUpTransport{w.call.upstream, pause})
}

type hangUpTransport struct {
	upstream *Upstream
	pause    time.Duration
}

func (h hangUpTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	request, err := h.upstream.begin(r)
	if err != nil {
		return nil, err
	}
	defer request.conn.Close()
	if err := request.finish(); err != nil {
		return nil, err
	}
	time.Sleep(h.pause)
	return nil, context.Canceled
}
