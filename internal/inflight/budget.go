package inflight

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// A budget shares [Limit] among accounts. Its zero value is ready.
type budget struct {
	mu      sync.Mutex // guards the rest, and the accounts
	used    int64
	holders []*account // those that hold any bytes, oldest first
	waiting []*claim   // oldest first
}

// A claim is an account's wish to have taken so many bytes in all.
type claim struct {
	account *account
	total   int64
	granted chan struct{}
}

// take reports whether the account got the bytes before ctx ended, or the wait grew too long.
func (b *budget) take(ctx context.Context, a *account, bytes int64) bool {
	c, waits := b.enqueue(a, bytes)
	if waits {
		b.await(ctx, c)
		b.withdraw(c)
	}
	return c.isGranted()
}

// enqueue makes a claim. It is granted at once, waits, or is dropped because too many wait.
func (b *budget) enqueue(a *account, bytes int64) (c *claim, waits bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c = &claim{account: a, total: min(a.taken+bytes, largestShare), granted: make(chan struct{})}
	b.waiting = append(b.waiting, c)
	b.grant()
	if c.isGranted() {
		return c, false
	}
	b.cutOffStalled()
	if len(b.waiting) > mostWaiting {
		b.dequeue(c)
		return c, false
	}
	return c, true
}

func (b *budget) await(ctx context.Context, c *claim) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	ticks := time.NewTicker(time.Second)
	defer ticks.Stop()
	for {
		select {
		case <-c.granted:
			return
		case <-ctx.Done():
			return
		case <-ticks.C:
			b.mu.Lock()
			b.cutOffStalled()
			b.mu.Unlock()
		}
	}
}

func (b *budget) withdraw(c *claim) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.dequeue(c)
}

func (c *claim) isGranted() bool {
	select {
	case <-c.granted:
		return true
	default:
		return false
	}
}

// release gives back all that the account holds.
func (b *budget) release(a *account) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.set(a, 0, 0)
	b.grant()
}

// beginWrite counts a response that is in memory already, so it cannot wait. If the responses alone pass the limit,
// those whose clients have paused longest are cut off.
func (b *budget) beginWrite(a *account, bytes int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var others []*account
	unsent := bytes
	for _, other := range b.holders {
		if other.unsent > 0 && !other.cutOff {
			others = append(others, other)
			unsent += other.unsent
		}
	}
	slices.SortStableFunc(others, func(x, y *account) int { return x.pausedSince.Compare(y.pausedSince) })
	for _, other := range others {
		if unsent <= Limit {
			break
		}
		other.cut()
		unsent -= other.unsent
	}
	a.pausedSince = time.Now()
	b.set(a, a.taken, bytes)
}

func (b *budget) endWrite(a *account) {
	b.mu.Lock()
	defer b.mu.Unlock()
	a.pausedSince = time.Time{}
	b.set(a, a.taken, 0)
	b.grant()
}

// notePause says since when the account has waited for its client, or with the zero time that it does not. It
// reports whether the account has been cut off.
func (b *budget) notePause(a *account, since time.Time) (cutOff bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	a.pausedSince = since
	return a.cutOff
}

// The methods below need the lock.

func (b *budget) set(a *account, taken, unsent int64) {
	before := a.held()
	a.taken = taken
	a.unsent = unsent
	b.used += a.held() - before
	switch {
	case before == 0 && a.held() > 0:
		b.holders = append(b.holders, a)
	case before > 0 && a.held() == 0:
		b.holders = slices.DeleteFunc(b.holders, func(other *account) bool { return other == a })
	}
}

// grant lets go every claim that fits. If all that hold bytes then wait for more, none would ever give any back.
// So the largest of them goes on, over the limit.
func (b *budget) grant() {
	var heldByWaiting int64
	for _, c := range slices.Clone(b.waiting) {
		more := c.total - c.account.held()
		if more <= 0 || b.used+more <= Limit {
			b.admit(c)
		} else {
			heldByWaiting += c.account.held()
		}
	}
	if b.used > 0 && heldByWaiting == b.used {
		b.admit(b.claimOfLargestHolder())
	}
}

func (b *budget) claimOfLargestHolder() *claim {
	return slices.MaxFunc(b.waiting, func(x, y *claim) int { return cmp.Compare(x.account.held(), y.account.held()) })
}

func (b *budget) admit(c *claim) {
	b.set(c.account, c.total, c.account.unsent)
	b.dequeue(c)
	close(c.granted)
}

func (b *budget) dequeue(c *claim) {
	b.waiting = slices.DeleteFunc(b.waiting, func(other *claim) bool { return other == c })
}

// cutOffStalled ends the requests that hold bytes for a client that has stopped sending or reading.
func (b *budget) cutOffStalled() {
	now := time.Now()
	for _, a := range b.holders {
		if !a.pausedSince.IsZero() && now.Sub(a.pausedSince) >= longestPause {
			a.cut()
		}
	}
}

// cut fails the read or the write that the account waits in. Its handler then returns, which frees its bytes.
func (a *account) cut() {
	a.cutOff = true
	if a.unsent > 0 {
		_ = a.control.SetWriteDeadline(time.Now()) // fails on a closed connection, and so does the write
	} else {
		_ = a.control.SetReadDeadline(time.Now())
	}
}
