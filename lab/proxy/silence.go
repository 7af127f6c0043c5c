package proxy

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// A silenceTimer is --upstream-timeout. It cancels a request to the upstream when no bytes have moved for so long.
type silenceTimer struct {
	limit   time.Duration
	timer   *time.Timer
	stopped atomic.Bool // a late read may start the timer again
}

func startSilenceTimer(limit time.Duration, cancel context.CancelCauseFunc) *silenceTimer {
	s := &silenceTimer{limit: limit}
	s.timer = time.AfterFunc(limit, func() {
		if !s.stopped.Load() {
			cancel(fmt.Errorf("it was silent for %s; if it is only slow, raise --upstream-timeout", limit))
		}
	})
	return s
}

func (s *silenceTimer) stop() {
	s.stopped.Store(true)
	s.timer.Stop()
}

// watch returns a reader each of whose reads starts the time anew.
func (s *silenceTimer) watch(r io.Reader) io.Reader { return &watchedReader{r, s} }

type watchedReader struct {
	io.Reader
	silence *silenceTimer
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.silence.timer.Reset(w.silence.limit)
	return n, err
}
