package sandbox

import (
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/onceplane/onceplane/resources/db/store"
)

// limiter refills by real time plus the advances of the sandbox's clock, so that
// a client may wait either way, even while that clock is frozen. Its zero value is full.
type limiter struct {
	mu       sync.Mutex
	bucket   *rate.Limiter
	advanced time.Duration
}

// take spends a token and returns 0, or returns the whole seconds until there is one. It is given the limits
// each time, since an import may change them, through another replica too.
func (l *limiter) take(limits store.Limits) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bucket == nil || l.bucket.Limit() != rate.Limit(limits.PerSecond) || l.bucket.Burst() != limits.Burst {
		l.bucket = rate.NewLimiter(rate.Limit(limits.PerSecond), limits.Burst)
	}
	now := time.Now().Add(l.advanced)
	if l.bucket.AllowN(now, 1) {
		return 0
	}
	seconds := (1 - l.bucket.TokensAt(now)) / float64(l.bucket.Limit())
	return time.Duration(max(1, math.Ceil(seconds))) * time.Second
}

func (l *limiter) advance(by time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.advanced += by
}

func (l *limiter) refill() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bucket = nil
	l.advanced = 0
}
