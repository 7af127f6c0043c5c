package memory

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

// spareNonces is how many nonces a full database still keeps, so that signed reads and replays go on.
const spareNonces = 50_000

type nonce struct {
	text      string
	expiresAt int64
}

type nonceTable struct {
	*table[string, nonce]
	byExpiry *index[nonce]
}

func newNonceTable() nonceTable {
	tb := newTable(func(n *nonce) string { return n.text }, func(n *nonce) int { return len(n.text) })
	return nonceTable{tb, tb.index(func(a, b *nonce) int {
		return cmp.Or(cmp.Compare(a.expiresAt, b.expiresAt), strings.Compare(a.text, b.text))
	}, nil)}
}

func (t *tx) SpendNonce(text string, until time.Time) (bool, error) {
	if full := t.CheckRoom(); full != nil && t.db.nonces.Load() >= spareNonces {
		return false, full
	}
	if spent := t.nonces.rows[text]; spent != nil && spent.expiresAt > time.Now().UnixMicro() {
		return false, nil
	}
	t.nonces.put(t, &nonce{strings.Clone(text), until.UnixMicro()})
	return true, nil
}

func (t *tx) SweepNonces() (int, error) {
	now := time.Now().UnixMicro()
	expired := t.nonces.byExpiry.from(&nonce{expiresAt: math.MinInt64}, false, func(n *nonce) bool { return n.expiresAt <= now })
	return t.nonces.deleteAll(t, cut(expired, 0, store.BatchRows)), nil
}
