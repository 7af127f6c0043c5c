package db_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

func TestEveryDatabaseGivesTheSameResults(t *testing.T) {
	onShared(t, func(t *testing.T, url string) {
		memory, other := open(t, db.Config{}), open(t, db.Config{URL: url})
		for seed := range uint64(4) {
			want, got := play(t, memory.in(fmt.Sprint("s", seed)), seed), play(t, other.in(fmt.Sprint("s", seed)), seed)
			require.Len(t, got, len(want))
			for i := range want {
				require.Equal(t, want[i], got[i], "seed %d, call %d", seed, i)
			}
		}
	})
}

// play makes random calls, in transactions and savepoints of which some are undone, and returns what each gave.
func play(t *testing.T, s notebook, seed uint64) []string {
	p := &player{t: t, Rand: rand.New(rand.NewPCG(seed, 1))}
	for range 60 {
		ending := pick(p, nil, nil, nil, errRefused)
		require.Equal(t, ending, s.write(func(tx *db.Tx) error {
			p.tx = tx.Store
			p.change()
			undone := pick(p, nil, errRefused)
			require.Equal(t, undone, tx.Savepoint(func() error { p.change(); return undone }))
			return ending
		}))
		require.NoError(t, s.Read(s.sandbox, func(tx *db.Tx) error {
			p.tx = tx.Store
			p.askOfResources()
			p.askOfTheRest()
			return nil
		}))
	}
	return p.results
}

// A player draws from few values, so that calls often meet each other's rows.
type player struct {
	*rand.Rand
	t       *testing.T
	tx      store.Tx
	results []string
}

func pick[T any](p *player, among ...T) T { return among[p.IntN(len(among))] }

// sometimes is mostly the zero value, which narrows nothing.
func sometimes[T any](p *player, value T) (zero T) { return pick(p, value, zero, zero, zero) }

func (p *player) id() string     { return pick(p, "a", "A", "/é/", "/a%/") + fmt.Sprint(p.IntN(6)) }
func (p *player) kind() string   { return pick(p, "volume", "Volume") }
func (p *player) parent() string { return pick(p, "", "", "/x", "/X/") }
func (p *player) status() string { return pick(p, "new", "old") }
func (p *player) field() string  { return pick(p, "left", "right") }
func (p *player) word() string {
	return pick(p, "", "a", "A", "a_", "ab", "%", "*", "[a]", "?", `\`, "é", "/")
}
func (p *player) time() time.Time {
	return time.UnixMicro(1 + p.Int64N(9))
}
func (p *player) document() []byte { return []byte(p.word() + p.word() + pick(p, ".", "…")) }

// asked is a value for a query, which may be one that no column can hold.
func (p *player) asked(value string) string {
	return pick(p, value, value, value, value, value, "\x00", "\xff")
}

func (p *player) pattern() store.Pattern {
	return pick(p, store.Pattern{p.asked(p.word())}, store.Pattern{p.word(), ""}, store.Pattern{"", p.word()},
		store.Containing(p.asked(p.word())), store.Pattern{p.word(), p.word(), p.word()})
}

// window starts behind one of the positions, since those differ from one database to the next.
func (p *player) window(positions []int64) store.Window {
	w := store.Window{Descending: pick(p, true, false), Skip: sometimes(p, p.IntN(3)), Limit: pick(p, 0, 1, 5)}
	if i := p.IntN(1 + 3*len(positions)); i < len(positions) {
		w.After = positions[i]
	}
	return w
}

func (p *player) must(err error) { require.NoError(p.t, err) }

func (p *player) note(format string, values ...any) {
	p.results = append(p.results, fmt.Sprintf(format, values...))
}

func (p *player) change() {
	for range 4 {
		pick(p, p.changeResource, p.changeResource, p.changeRef, p.changeOperation, p.changeKey, p.changeRange, p.changeOutbox, p.sweep)()
	}
}

func (p *player) changeResource() {
	r := store.Resource{
		Brief:     store.Brief{ID: p.id(), Type: p.kind(), Parent: p.parent(), Name: p.word(), Status: p.status()},
		Operation: p.word(), Document: p.document(),
	}
	r.Claim = sometimes(p, "claim "+r.ID)
	_, found, err := p.tx.Resource(r.ID)
	p.must(err)
	switch {
	case !found:
		p.must(p.tx.AddResource(r))
	case p.IntN(4) == 0:
		p.must(p.tx.DeleteResource(r.ID))
	default:
		p.must(p.tx.UpdateResource(r, pick(p, true, false)))
	}
}

func (p *player) changeRef() {
	for range 3 {
		ref := store.Ref{Target: p.id(), Source: p.id(), Field: p.field(), Weak: pick(p, true, false)}
		if p.must(p.tx.DeleteRef(ref)); p.IntN(8) > 0 {
			p.must(p.tx.AddRef(ref))
		}
	}
}

func (p *player) changeOperation() {
	o := store.Operation{ID: p.id(), Listed: pick(p, true, false), Status: p.status(), Running: pick(p, true, false), At: p.time().UnixMicro(), Document: p.document()}
	_, found, err := p.tx.Operation(o.ID)
	if p.must(err); found {
		p.must(p.tx.UpdateOperation(o))
	} else {
		p.must(p.tx.AddOperation(o))
	}
}

func (p *player) changeKey() {
	id := idempotency.ID{Scope: p.field(), Key: pick(p, "k", "K", "k%", "other")}
	p.must(p.tx.UpdateKeys(p.t.Context(), func(_ context.Context, tx idempotency.Tx) error {
		found, err := tx.Get(id)
		if found != nil {
			p.note("record %v %s %v %+v", found.ID, found.Owner, found.ForgetAt, found.Response)
		}
		if p.IntN(5) == 0 {
			return errors.Join(err, tx.Delete(id))
		}
		response := &idempotency.Response{Status: 201, Header: http.Header{"A": {p.word(), "\xff"}, "B": {""}, "C": nil}, Body: p.document()}
		return errors.Join(err, tx.Put(&idempotency.Record{ID: id, Owner: p.word(), ForgetAt: p.time(), Response: pick(p, response, nil)}))
	}))
}

func (p *player) changeRange() {
	p.must(p.tx.AddRange(store.AddressRange{Pool: p.field(), Low: p.Int64N(9), High: p.Int64N(99)}))
	p.must(p.tx.DeleteRange(p.field(), p.Int64N(9)))
}

func (p *player) changeOutbox() {
	p.must(p.tx.AddMessage(store.Message{DeliverAt: sometimes(p, p.time().UnixMicro()), Document: p.document()}, 6))
	all, err := p.tx.MessageDocuments(store.Window{}, nil)
	p.must(err)
	m, _, err := p.tx.Message(pick(p, all...).Seq)
	p.note("message %d %s", m.DeliverAt, m.Document)
	m.DeliverAt, m.Document = 0, p.document()
	p.must(errors.Join(err, p.tx.UpdateMessage(m)))
}

func (p *player) sweep() {
	early := time.UnixMicro(3)
	operations, operationErr := p.tx.SweepOperations(early, p.status())
	keys, keyErr := p.tx.SweepKeys(early)
	fresh, spendErr := p.tx.SpendNonce(p.asked(p.field()), time.Now().Add(pick(p, time.Hour, -time.Hour, -time.Hour)))
	nonces, err := p.tx.SweepNonces()
	p.must(errors.Join(operationErr, keyErr, spendErr, err))
	p.note("swept %d %d %d, fresh %t", operations, keys, nonces, fresh)
}

// noteDocuments returns their positions.
func (p *player) noteDocuments(documents []store.Document, err error) (positions []int64) {
	p.must(err)
	var texts []string
	for _, d := range documents {
		texts, positions = append(texts, string(d.JSON)), append(positions, d.Seq)
	}
	p.note("documents %q", texts)
	return positions
}

func (p *player) askOfResources() {
	positions := p.noteDocuments(p.tx.ResourceDocuments(store.ResourceQuery{}))
	for range 8 {
		q := store.ResourceQuery{Window: p.window(positions), Type: pick(p, p.kind(), p.kind(), ""), Parent: pick(p, new(p.asked(p.parent())), nil), Head: sometimes(p, 2)}
		patterns := pick(p, []store.Pattern{p.pattern()}, []store.Pattern{p.pattern(), p.pattern()}, []store.Pattern{{p.word()}})
		pick(p, func() {}, func() { q.NotType = p.kind() }, func() { q.NotStatus = p.status() },
			func() { q.IDs = []string{p.id(), p.id(), p.asked(p.id())}[:p.IntN(4)] },
			func() { q.Statuses = []string{p.asked(p.status()), p.status()}[:p.IntN(3)] },
			func() { q.Names = patterns }, func() { q.IDLike = patterns }, func() { q.DocumentLike = patterns },
			func() { q.IDNotLike = p.pattern() }, func() { q.ParentLike = p.pattern() }, func() { q.ParentNotLike = p.pattern() })()
		p.noteDocuments(p.tx.ResourceDocuments(q))
		briefs, listErr := p.tx.Briefs(q)
		count, countErr := p.tx.CountResources(q)
		q.Type = p.kind()
		parents, err := p.tx.CountByParent(q, 2)
		p.must(errors.Join(listErr, countErr, err))
		for i := range briefs {
			briefs[i].Seq = 0
		}
		p.note("resources %v, %d, %v", briefs, count, parents)
	}
	r, found, getErr := p.tx.Resource(p.asked(p.id()))
	last, claimErr := p.tx.LastClaimant("claim "+p.id(), "claim "+p.id())
	size, err := p.tx.ResourceBytes()
	p.must(errors.Join(getErr, claimErr, err))
	r.Seq = 0
	p.note("resource %v %t, claimant %s, %d bytes", r, found, last.ID, size)

	target := p.asked(p.id())
	referrers, listErr := p.tx.Referrers(store.RefQuery{Target: target, NotField: sometimes(p, p.field()), Strong: sometimes(p, true), Type: sometimes(p, p.kind())})
	count, countErr := p.tx.CountRefs(target, p.field())
	through, err := p.tx.FirstReferrerThrough(target, p.field())
	p.must(errors.Join(listErr, countErr, err))
	for i := range referrers {
		referrers[i].Seq = 0
	}
	p.note("refs %v, %d, %s", referrers, count, through)
}

func (p *player) askOfTheRest() {
	listed := pick(p, true, false)
	positions := p.noteDocuments(p.tx.OperationDocuments(store.OperationQuery{Listed: listed}))
	p.noteDocuments(p.tx.OperationDocuments(store.OperationQuery{
		Window: p.window(positions), Listed: listed, Now: p.time(), Status: sometimes(p, p.asked(p.status())), DocumentLike: sometimes(p, p.pattern()), Among: 3,
	}))
	o, found, getErr := p.tx.Operation(p.asked(p.id()))
	due, _, dueErr := p.tx.FirstDue(p.time())
	taken, _, err := p.tx.LastRange(p.field(), p.Int64N(9))
	p.must(errors.Join(getErr, dueErr, err))
	_, nextDue := p.tx.Start()
	o.Seq, due.Seq = 0, 0
	p.note("operation %v %t, due %v %v, range %v", o, found, due, nextDue, taken)

	positions = p.noteDocuments(p.tx.MessageDocuments(store.Window{}, nil))
	p.noteDocuments(p.tx.MessageDocuments(p.window(positions), p.pattern()))

	keys, err := p.tx.ListKeys(store.KeyQuery{Window: p.window(nil), Now: sometimes(p, p.time()), Key: pick(p, "", p.asked("k")), AnyCase: pick(p, true, false), BodyBytes: 2})
	p.must(err)
	for _, key := range keys {
		key.Seq = 0
		p.note("key %v", key)
	}

	contents, err := p.tx.Export()
	p.must(err)
	var rows []string
	for _, r := range contents.Resources {
		r.Seq = 0
		p.note("exported %v", r)
	}
	for _, o := range contents.Operations {
		o.Seq = 0
		p.note("exported %v", o)
	}
	for _, ref := range contents.Refs {
		rows = append(rows, fmt.Sprint(ref))
	}
	for _, r := range contents.Ranges {
		rows = append(rows, fmt.Sprint(r))
	}
	p.note("exported %v", slices.Sorted(slices.Values(rows)))
}
