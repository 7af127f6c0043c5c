package idempotency_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/onceplane/onceplane/idempotency"
)

// A process is a server with one request, whose handler waits to be told its ending.
type process struct {
	cable
	name, key string
	receipt   idempotency.Receipt
	started   bool
	ending    chan idempotency.Ending
	answer    chan string // the outcome, and the body if it is a handler's
}

// A keyState is what the documented rules say of a key, without the layer's code.
type keyState struct {
	owner           *process
	body            string
	born, blocked   time.Time
	alive, complete bool
}

// A world drives real layers over one store, and holds each answer against its keyStates.
type world struct {
	dialect idempotency.Dialect
	store   idempotency.Store
	now     time.Time
	keys    map[string]*keyState
	running []*process
	all     []*process
}

func (w *world) launch(t *rapid.T, key, body string) *process {
	p := &process{name: fmt.Sprint("process ", len(w.all)), key: key, ending: make(chan idempotency.Ending), answer: make(chan string, 1)}
	p.Store = w.store
	var outcome idempotency.Outcome
	dialect := w.dialect
	dialect.Refuse = func(http.ResponseWriter, *http.Request, *idempotency.Refusal) {}
	layer, err := idempotency.New(idempotency.Config{
		Dialect: dialect, Store: p, Scope: (*http.Request).UserAgent,
		Now:     func(context.Context) time.Time { return w.now },
		Observe: func(_ *http.Request, o idempotency.Outcome, _ error) { outcome = o },
	})
	require.NoError(t, err)
	go func() {
		out, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		r.Header.Set("Idempotency-Key", key)
		layer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			p.receipt, p.started = idempotency.ReceiptFrom(r.Context())
			idempotency.End(r.Context(), <-p.ending)
			fmt.Fprint(out, " by ", p.name)
		})).ServeHTTP(out, r)
		p.answer <- string(outcome) + out.Body.String()
	}()
	synctest.Wait()
	if p.started {
		w.running, w.all = append(w.running, p), append(w.all, p)
	}
	return p
}

// expect returns the answer that a request must get, or "runs".
func (w *world) expect(k *keyState, body string) string {
	if k == nil {
		return "runs"
	}
	age, blocked := w.now.Sub(k.born), !k.complete && w.now.Before(k.blocked)
	busy := k.alive || blocked
	switch expired := age >= w.dialect.Keep; {
	case !busy && age >= w.dialect.Forget, !busy && expired && w.dialect.AfterExpiry == idempotency.RunAsNew:
		return "runs"
	case !k.alive && expired && w.dialect.AfterExpiry == idempotency.RejectExpired:
		return "expired"
	case body != k.body:
		return "mismatch"
	case k.complete:
		return "replayed by " + k.owner.name
	case busy:
		return "in_flight"
	}
	return "runs"
}

func (w *world) request(t *rapid.T) {
	key := rapid.SampledFrom([]string{"a", "a", "b"}).Draw(t, "key")
	body := rapid.SampledFrom([]string{"x", "x", "x", "y"}).Draw(t, "body")
	k := w.keys[key]
	want, p := w.expect(k, body), w.launch(t, key, body)
	if !p.started {
		require.Equal(t, want, <-p.answer)
		return
	}
	require.Equal(t, want, "runs")
	born := w.now
	if k != nil && w.now.Sub(k.born) < w.dialect.Keep {
		born = k.born
	}
	w.keys[key] = &keyState{owner: p, body: body, born: born, blocked: w.now.Add(w.dialect.OwnerDied), alive: true}
}

func (w *world) pick(t *rapid.T, from []*process) int {
	if len(from) == 0 {
		t.Skip("no such process")
	}
	return rapid.IntRange(0, len(from)-1).Draw(t, "process")
}

// owned returns the state of a process's key, if that is still its own.
func (w *world) owned(p *process) *keyState {
	if k := w.keys[p.key]; k != nil && k.owner == p {
		return k
	}
	return nil
}

func (w *world) finish(t *rapid.T) {
	i := w.pick(t, w.running)
	ending := rapid.SampledFrom([]idempotency.Ending{idempotency.Complete, idempotency.Hold, idempotency.Release}).Draw(t, "ending")
	p := w.running[i]
	w.running = append(w.running[:i], w.running[i+1:]...)
	p.cut.Store(false)
	p.ending <- ending
	k := w.owned(p)
	if k == nil {
		require.Equal(t, "in_flight", <-p.answer)
		return
	}
	require.Equal(t, "executed by "+p.name, <-p.answer)
	k.alive, k.complete, k.blocked = false, ending == idempotency.Complete, w.now.Add(w.dialect.OwnerDied)
	if ending == idempotency.Release {
		delete(w.keys, p.key)
	}
}

// freeze lets one process's lease lapse. The others renew theirs meanwhile.
func (w *world) freeze(t *rapid.T) {
	p := w.running[w.pick(t, w.running)]
	p.cut.Store(true)
	elapse(6 * time.Second)
	if k := w.owned(p); k != nil {
		k.alive = false
	}
}

func (w *world) release(t *rapid.T) {
	p := w.all[w.pick(t, w.all)]
	_, err := p.receipt.Release(context.Background(), w.store)
	require.NoError(t, err)
	if w.owned(p) != nil {
		delete(w.keys, p.key)
	}
}

func (w *world) advance(t *rapid.T) {
	d := w.dialect
	w.now = w.now.Add(rapid.SampledFrom([]time.Duration{time.Minute, d.OwnerDied, d.Keep - time.Minute, d.Keep, d.Forget - d.Keep}).Draw(t, "by"))
}

// sweep must change no answer, but that a frozen owner whose record it took can no longer finish.
func (w *world) sweep(t *rapid.T) {
	_, err := w.store.Sweep(context.Background(), w.now)
	require.NoError(t, err)
	for key, k := range w.keys {
		if w.expect(k, "no request has this body") == "runs" {
			delete(w.keys, key)
		}
	}
}

func TestStateMachineFollowsItsRulesInAnyOrderOfEvents(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "150"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			require.NoError(t, f.Value.Set(value))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			w := &world{dialect: idempotency.Platform(), store: idempotency.NewMemoryStore(0), now: time.Now(), keys: map[string]*keyState{}}
			w.dialect.AfterExpiry = rapid.SampledFrom([]idempotency.AfterExpiry{idempotency.RunAsNew, idempotency.ReplayAnyway, idempotency.RejectExpired}).Draw(t, "after expiry")
			defer func() {
				for _, p := range w.running {
					close(p.ending)
				}
			}()
			t.Repeat(map[string]func(*rapid.T){
				"a request": w.request, "another request": w.request, "finish": w.finish, "freeze": w.freeze,
				"release": w.release, "advance": w.advance, "sweep": w.sweep,
			})
		})
	})
}
