package gateway

import (
	"bufio"
	"container/list"
	"net"
	"net/http"
	"sync"
	"time"
)

// A client that does not read keeps its response in memory. The limits are on each write and not on the whole
// response, so a handler may wait, or stream, for as long as it likes.
const (
	// sendTimeout is how long a client has to take one write.
	sendTimeout = 60 * time.Second
	// maxUnsent is how many bytes of all responses may wait. Past it, those that have waited longest are cut off.
	maxUnsent = 128 << 20
	// smallWrite is the most that is not counted: about what a connection costs anyway.
	smallWrite = 32 << 10
)

// A sender is a ResponseWriter whose writes are held to the limits.
type sender struct {
	http.ResponseWriter
	control  *http.ResponseController
	unsent   *unsent
	deadline time.Time
	hijacked bool
}

func (s *sender) Unwrap() http.ResponseWriter { return s.ResponseWriter }

// renew starts the time for a write. A deadline that is nearly the same stands, as moving it has a cost.
func (s *sender) renew() {
	if deadline := time.Now().Add(sendTimeout); !s.hijacked && deadline.Sub(s.deadline) > time.Second {
		s.deadline = deadline
		_ = s.control.SetWriteDeadline(deadline) // fails on a closed connection, and so does the write
	}
}

func (s *sender) Write(p []byte) (int, error) {
	s.renew()
	if len(p) > smallWrite {
		defer s.unsent.remove(s.unsent.add(&write{size: len(p), control: s.control}))
	}
	return s.ResponseWriter.Write(p)
}

func (s *sender) Flush() {
	s.renew()
	_ = s.control.Flush() // the next write fails too
}

func (s *sender) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	s.hijacked = true
	return s.control.Hijack()
}

// unsent holds the large writes that are under way, oldest first. Its zero value is ready.
type unsent struct {
	mu     sync.Mutex // guards the rest
	writes list.List
	bytes  int
}

type write struct {
	size    int // 0 once it no longer counts
	control *http.ResponseController
}

// add cuts off older writes until the new one fits, or is the only one.
func (u *unsent) add(w *write) *list.Element {
	u.mu.Lock()
	defer u.mu.Unlock()
	for u.bytes += w.size; u.bytes > maxUnsent && u.writes.Len() > 0; {
		_ = u.drop(u.writes.Front()).control.SetWriteDeadline(time.Now())
	}
	return u.writes.PushBack(w)
}

func (u *unsent) remove(e *list.Element) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.drop(e)
}

// drop may be called twice for a write.
func (u *unsent) drop(e *list.Element) *write {
	w := u.writes.Remove(e).(*write)
	u.bytes, w.size = u.bytes-w.size, 0
	return w
}
