package inflight

import (
	"bufio"
	"net"
	"net/http"
	"slices"
	"time"
)

const (
	// sendTimeout is how long a client has to take one write. There is no limit on the whole response, so a
	// handler may wait, or stream, for as long as it likes.
	sendTimeout = 60 * time.Second
	// writeStep is how much of a large write is sent at a time, to see whether the client still reads.
	writeStep = 256 << 10
)

// A sender is a ResponseWriter whose writes are timed and counted.
type sender struct {
	http.ResponseWriter
	account     account
	multiplexed bool // HTTP/2
	deadline    time.Time
	hijacked    bool
}

func (s *sender) Unwrap() http.ResponseWriter { return s.ResponseWriter }

func (s *sender) Write(p []byte) (int, error) {
	s.renewDeadline()
	defer s.liftDeadline()
	if len(p) <= small {
		return s.ResponseWriter.Write(p)
	}
	return s.writeCounted(p)
}

func (s *sender) writeCounted(p []byte) (written int, _ error) {
	a := &s.account
	a.budget.beginWrite(a, int64(len(p)))
	defer a.budget.endWrite(a)
	for step := range slices.Chunk(p, writeStep) {
		n, err := s.ResponseWriter.Write(step)
		written += n
		if err != nil {
			return written, err
		}
		a.budget.notePause(a, time.Now())
	}
	return written, nil
}

// FlushError is what an [http.ResponseController] calls.
func (s *sender) FlushError() error {
	s.renewDeadline()
	defer s.liftDeadline()
	return s.account.control.Flush()
}

func (s *sender) Flush() { _ = s.FlushError() } // the next write fails too

func (s *sender) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	s.hijacked = true
	return s.account.control.Hijack()
}

// renewDeadline starts the time for a write. A deadline that is nearly the same stands, as moving it has a cost.
func (s *sender) renewDeadline() {
	deadline := time.Now().Add(sendTimeout)
	if !s.hijacked && deadline.Sub(s.deadline) > time.Second {
		s.setDeadline(deadline)
	}
}

// liftDeadline follows a write. In HTTP/2 a deadline ends the response even if no write is waiting.
func (s *sender) liftDeadline() {
	if s.multiplexed {
		s.setDeadline(time.Time{})
	}
}

func (s *sender) setDeadline(deadline time.Time) {
	s.deadline = deadline
	_ = s.account.control.SetWriteDeadline(deadline) // fails on a closed connection, and so does the write
}
