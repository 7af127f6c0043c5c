package lab

import (
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// limiter refills by real time plus the advances of the sandbox's clock, so that
// a client may wait either way, even while that clock is frozen.
type limiter struct {
	mu      sync.Mutex
	bucket  *rate.Limiter
	started time.Time
	origin  time.Time // what started has become through advances
}

func newLimiter(perSecond float64, burst int) *limiter {
	now := time.Now()
	return &limiter{bucket: rate.NewLimiter(rate.Limit(perSecond), burst), started: now, origin: now.Round(0)}
}

// take spends a token and returns 0, or returns the whole seconds until there is one.
func (l *limiter) take() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.origin.Add(time.Since(l.started))
	if l.bucket.AllowN(now, 1) {
		return 0
	}
	seconds := (1 - l.bucket.TokensAt(now)) / float64(l.bucket.Limit())
	return time.Duration(max(1, math.Ceil(seconds))) * time.Second
}

func (l *limiter) advance(by time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.origin = l.origin.Add(by)
}

func (l *limiter) refill() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bucket = rate.NewLimiter(l.bucket.Limit(), l.bucket.Burst())
}
