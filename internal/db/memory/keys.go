package memory

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/db/store"
)

// A record is an [idempotency.Record] that takes less room.
type record struct {
	store.ListedKey
	owner    string
	forgetAt int64
	header   []field
}

// A field is one line of a response's header.
type field struct{ name, value string }

func (r *record) forgotten(now time.Time) bool {
	return r.forgetAt <= now.UnixMicro() && r.LeaseUntil <= time.Now().UnixMicro()
}

type keyTable struct {
	*table[idempotency.ID, record]
	bySeq, byForgetAt *index[record]
}

func newKeyTable() keyTable {
	tb := newTable(func(r *record) idempotency.ID { return idempotency.ID{Scope: r.Scope, Key: r.Key} }, func(r *record) int {
		size := len(r.Key) + len(r.Scope) + len(r.Request) + len(r.Fingerprint) + len(r.owner) + len(r.Body)
		for _, f := range r.header {
			size += len(f.name) + len(f.value) + 32
		}
		return size
	})
	return keyTable{
		table:      tb,
		bySeq:      tb.index(func(a, b *record) int { return cmp.Compare(a.Seq, b.Seq) }, nil),
		byForgetAt: tb.index(func(a, b *record) int { return cmp.Or(cmp.Compare(a.forgetAt, b.forgetAt), cmp.Compare(a.Seq, b.Seq)) }, nil),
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
			whole.Response.Header[f.name] = append(whole.Response.Header[f.name], f.value)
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
		r.Status, r.Body, r.header = response.Status, bytes.Clone(response.Body), make([]field, 0, len(response.Header))
		for name, values := range response.Header {
			for _, value := range values {
				r.header = append(r.header, field{name, value})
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

// ListKeys goes through all the keys to find one, since only people ask without knowing its scope.
func (t *tx) ListKeys(q store.KeyQuery) (keys []store.ListedKey, _ error) {
	t.work++
	rows := only(t.keys.bySeq.from(&record{ListedKey: store.ListedKey{Seq: firstSeq(q.Window)}}, q.Descending, anyRow), func(r *record) bool {
		return (q.Key == "" || r.Key == q.Key || q.AnyCase && strings.EqualFold(r.Key, q.Key)) && !r.forgotten(q.Now)
	})
	for r := range cut(rows, q.Skip, q.Limit) {
		key := r.ListedKey
		key.Body = key.Body[:min(len(key.Body), q.BodyBytes)]
		keys = append(keys, key)
	}
	return keys, nil
}

func (t *tx) SweepKeys(now time.Time) (int, error) {
	past := t.keys.byForgetAt.from(&record{forgetAt: math.MinInt64}, false, func(r *record) bool { return r.forgetAt <= now.UnixMicro() })
	return t.keys.deleteAll(t, cut(only(past, func(r *record) bool { return r.forgotten(now) }), 0, store.BatchRows)), nil
}
