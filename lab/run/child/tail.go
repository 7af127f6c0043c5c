package child

import "sync"

// tail is a writer that keeps the last maxOutput bytes.
type tail struct {
	mu      sync.Mutex
	kept    []byte
	written int64
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-maxOutput):]
	t.written += int64(len(p))
	return len(p), nil
}

func (t *tail) text() (kept string, omitted int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept), t.written - int64(len(t.kept))
}
