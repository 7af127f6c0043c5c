package memory

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A record is an [idempotency.Record] that takes less room.
type record struct {
	store.ListedKey
	owner    string
	forgetAt int64
	header   []field
}

// A field is one line of a response's header, or a name that has none, which keeps net/http from adding it.
type field struct {
	name, value string
	hasLine     bool
}

func (r *record) forgotten(now time.Time) bool {
	return r.forgetAt <= now.UnixMicro() && r.LeaseUntil <= time.Now().UnixMicro()
}

type keyTable struct {
	*table[idempotency.ID, record]
	// byScope has each scope's records in the order in which they are forgotten.
	bySeq, byScope *index[record]
}

func newKeyTable() keyTable {
	tb := newTable(func(r *record) idempotency.ID { return idempotency.ID{Scope: r.Scope, Key: r.Key} }, func(r *record) int {
		size := len(r.Key) + len(r.Scope) + len(r.Request) + len(r.Fingerprint) + len(r.owner) + len(r.Body)
		for _, f := range r.header {
			size += len(f.name) + len(f.value) + 40
		}
		return size
	})
	return keyTable{
		table: tb,
		bySeq: tb.index(func(a, b *record) int { return cmp.Compare(a.Seq, b.Seq) }, nil),
		byScope: tb.index(func(a, b *record) int {
			return cmp.Or(strings.Compare(a.Scope, b.Scope), cmp.Compare(a.forgetAt, b.forgetAt), cmp.Compare(a.Seq, b.Seq))
		}, nil),
	}
}

// scopes yields the first record of each scope. A sandbox mostly has a few: one for each caller of each API.
func (tb keyTable) scopes(yield func(*record) bool) {
	for r, _ := tb.byScope.tree.Min(); r != nil && yield(r); {
		past := &record{ListedKey: store.ListedKey{Scope: r.Scope, Seq: math.MaxInt64}, forgetAt: math.MaxInt64}
		r = first(tb.byScope.from(past, false, anyRow))
	}
}

// withKey yields the key's record in each scope that has one.
func (tb keyTable) withKey(key string) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		tb.scopes(func(in *record) bool {
			r := tb.rows[idempotency.ID{Scope: in.Scope, Key: key}]
			return r == nil || yield(r)
		})
	}
}

func (t *tx) UpdateKeys(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	return fn(ctx, records{t})
}

// records is the [idempotency.Tx] of a transaction.
type records struct{ *tx }

func (t records) Get(id idempotency.ID) (*idempotency.Record, error) {
	r, found := t.keys.get(t.tx, id)
	if !found {
		return nil, nil
	}
	at := func(micro int64) time.Time { return time.UnixMicro(micro).UTC() }
	whole := &idempotency.Record{
		ID: id, Request: r.Request, Fingerprint: r.Fingerprint, Owner: r.owner, CreatedAt: at(r.CreatedAt),
		BlockedUntil: at(r.BlockedUntil), ExpiresAt: at(r.ExpiresAt), ForgetAt: at(r.forgetAt), LeaseUntil: at(r.LeaseUntil),
	}
	if r.Status != 0 {
		whole.Response = &idempotency.Response{Status: r.Status, Header: http.Header{}, Body: bytes.Clone(r.Body)}
		for _, f := range r.header {
			values := whole.Response.Header[f.name]
			if f.hasLine {
				values = append(values, f.value)
			}
			whole.Response.Header[f.name] = values
		}
	}
	return whole, nil
}

func (t records) Put(whole *idempotency.Record) error {
	r := &record{owner: whole.Owner, forgetAt: whole.ForgetAt.UnixMicro(), ListedKey: store.ListedKey{
		Key: whole.Key, Scope: whole.Scope, Request: whole.Request, Fingerprint: whole.Fingerprint, CreatedAt: whole.CreatedAt.UnixMicro(),
		BlockedUntil: whole.BlockedUntil.UnixMicro(), ExpiresAt: whole.ExpiresAt.UnixMicro(), LeaseUntil: whole.LeaseUntil.UnixMicro(),
	}}
	texts := append(make([]*string, 0, 16), &r.Key, &r.Scope, &r.Request, &r.Fingerprint, &r.owner)
	if response := whole.Response; response != nil {
		r.Status = response.Status
		r.Body = bytes.Clone(response.Body)
		r.header = make([]field, 0, len(response.Header))
		for name, values := range response.Header {
			if len(values) == 0 {
				r.header = append(r.header, field{name: name})
			}
			for _, value := range values {
				r.header = append(r.header, field{name, value, true})
			}
		}
		for i := range r.header {
			texts = append(texts, &r.header[i].value)
		}
	}
	own(texts...)
	if old := t.keys.rows[whole.ID]; old != nil {
		r.Seq = old.Seq
	} else {
		r.Seq = t.nextSeq()
	}
	t.keys.put(t.tx, r)
	return nil
}

func (t records) Delete(id idempotency.ID) error {
	t.keys.delete(t.tx, id)
	return nil
}

func (t *tx) ListKeys(q store.KeyQuery) (keys []store.ListedKey, _ error) {
	t.cost++
	rows := t.keys.bySeq.from(&record{ListedKey: store.ListedKey{Seq: firstSeq(q.Window)}}, q.Descending, anyRow)
	switch {
	case q.Key == "":
	case q.AnyCase:
		rows = only(rows, func(r *record) bool { return strings.EqualFold(r.Key, q.Key) })
	default:
		rows = sorted(t.keys.withKey(q.Key), q.Window, func(r *record) int64 { return r.Seq })
	}
	for r := range cut(only(rows, func(r *record) bool { return !r.forgotten(q.Now) }), q.Skip, q.Limit) {
		key := r.ListedKey
		key.Body = key.Body[:min(len(key.Body), q.BodyBytes)]
		keys = append(keys, key)
	}
	return keys, nil
}

func (t *tx) SweepKeys(now time.Time) (int, error) {
	past := func(yield func(*record) bool) {
		for start := range t.keys.scopes {
			for r := range t.keys.byScope.from(start, false, func(r *record) bool { return r.Scope == start.Scope && r.forgetAt <= now.UnixMicro() }) {
				if r.forgotten(now) && !yield(r) {
					return
				}
			}
		}
	}
	return t.keys.deleteAll(t, cut(past, 0, store.BatchRows)), nil
}
