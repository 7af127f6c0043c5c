package wire_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/lab/wire"
)

// shop is a server that tells its wire no more than each request's operation.
type shop struct {
	*wire.Wire
	t      *testing.T
	url    string
	orders atomic.Int64
}

func (*shop) Now() time.Time { return time.Now() }

func (*shop) Fail(out *wire.Response, f wire.Failure) { http.Error(out, f.Detail, f.Status) }

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	assert.NoError(s.t, err)
	x := &wire.Exchange{Request: r, Body: body, Entry: &journal.Entry{Operation: operations[r.Method]}, Server: s}
	s.Serve(w, x, func(out *wire.Response) { s.answer(out, r) })
}

func (s *shop) answer(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		w.WriteHeader(http.StatusCreated)
		s.orders.Add(1)
	}
	fmt.Fprintf(w, `{"orders": %d}`, s.orders.Load())
}

var operations = map[string]*journal.Operation{
	http.MethodPost: {ID: "createOrder", Class: journal.ClassRepeats},
	http.MethodGet:  {ID: "countOrders", Class: journal.ClassRead},
}

func openShop(t *testing.T) *shop {
	s := &shop{Wire: wire.New(journal.NewBudgetOf(1<<20, 1<<20).Open()), t: t}
	server := httptest.NewUnstartedServer(s)
	server.Config.SetKeepAlivesEnabled(false)
	server.Start()
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *shop) arm(spec fault.Spec) fault.Fault {
	armed, err := s.Faults.Arm(spec, wire.Rows(), []*journal.Operation{operations[http.MethodPost], operations[http.MethodGet]})
	require.NoError(s.t, err)
	return armed
}

// order sends one request, and says what the client saw.
func (s *shop) order() string {
	response, err := http.Post(s.url, "application/json", strings.NewReader(`{"item": "tea"}`))
	if err != nil {
		return "no response"
	}
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err != nil {
		return response.Status + ", cut"
	}
	saw, wait := response.Status, response.Header.Get("Retry-After")
	if response.Header.Get("Content-Type") == "text/html" {
		saw += ", in HTML"
	}
	if at, err := http.ParseTime(wait); err == nil {
		now, _ := http.ParseTime(response.Header.Get("Date"))
		saw += fmt.Sprintf(", retry %s after its Date", at.Sub(now))
	} else if wait != "" {
		saw += ", retry after " + wait
	}
	return saw
}

func TestAnyHandlerGetsAJournalAndAVerdict(t *testing.T) {
	s := openShop(t)
	s.arm(fault.Spec{Operation: "createOrder", Kind: fault.DropAfter})
	require.Equal(t, "no response", s.order())
	require.Equal(t, "201 Created", s.order())

	record := s.Journal.Snapshot()
	require.Len(t, record.Entries, 2)
	lost := record.Entries[0]
	assert.Equal(t, journal.Dropped, lost.Delivery)
	assert.JSONEq(t, `{"orders": 1}`, string(lost.Response.Body))

	v := verdict.Judge(record, s.Faults.List(), nil)
	require.Equal(t, verdict.Fail, v.Result)
	assert.Equal(t, "unsafe-retry", v.Findings[0].Rule)
	assert.Contains(t, v.Findings[0].Message, "2 writes where one was meant")
}

func TestEachFaultOfTheWire(t *testing.T) {
	type result struct {
		saw    string
		orders int64
	}
	want := map[fault.Kind]result{
		fault.Reject:       {"503 Service Unavailable", 0},
		fault.DropBefore:   {"no response", 0},
		fault.Delay:        {"201 Created", 1},
		fault.DropAfter:    {"no response", 1},
		fault.Truncate:     {"201 Created, cut", 1},
		fault.ErrorAfter:   {"500 Internal Server Error", 1},
		fault.BadGateway:   {"502 Bad Gateway, in HTML", 1},
		fault.Unavailable:  {"503 Service Unavailable, in HTML, retry after 1", 0},
		fault.ThrottleDate: {"429 Too Many Requests, retry 3s after its Date", 0},
		fault.Hang:         {"no response", 1},
		fault.Crash:        {"no response", 1},
	}
	for _, row := range wire.Rows() {
		if !row.AppliesTo(operations[http.MethodPost]) || row.Lasts {
			continue
		}
		t.Run(string(row.Kind), func(t *testing.T) {
			s, spec := openShop(t), fault.Spec{Operation: "createOrder", Kind: row.Kind}
			if row.Waits {
				spec.Delay = new(time.Millisecond)
			}
			s.arm(spec)
			got := result{s.order(), s.orders.Load()}
			assert.Equal(t, want[row.Kind], got)
			entry := s.Journal.Snapshot().Entries[0]
			assert.Equal(t, string(row.Kind), entry.Fault)
			assert.Equal(t, s.orders.Load() == 1, entry.Committed)
			assert.Equal(t, "201 Created", s.order(), "the fault is spent")
		})
	}
}

func TestAnOutageHitsTheRetriesOfOneRequestUntilFiftyAttemptsWereMade(t *testing.T) {
	const unavailable = "503 Service Unavailable"
	for kind, first := range map[fault.Kind]string{fault.Outage: unavailable, fault.DropThenOutage: "no response"} {
		s := openShop(t)
		s.arm(fault.Spec{Operation: "createOrder", Kind: kind, Delay: new(fault.MaxDelay)})

		require.Equal(t, first, s.order())
		for range fault.MaxOutageAttempts - 1 {
			require.Equal(t, unavailable, s.order())
		}

		assert.Equal(t, kind == fault.DropThenOutage, s.orders.Load() == 1)
		assert.Equal(t, "201 Created", s.order())
	}
}

func TestAnOutageEndsWithItsDelay(t *testing.T) {
	s := openShop(t)
	s.arm(fault.Spec{Operation: "createOrder", Kind: fault.Outage, Delay: new(time.Nanosecond)})

	assert.Equal(t, "503 Service Unavailable", s.order())
	assert.Equal(t, "201 Created", s.order())
}

func TestAHangEndsWhenTheClientHangsUp(t *testing.T) {
	s := openShop(t)
	armed := s.arm(fault.Spec{Operation: "createOrder", Kind: fault.Hang, Delay: new(fault.MaxDelay)})
	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		_, _ = s.Faults.Await(ctx, armed.ID, 1)
		hangUp()
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, nil)
	require.NoError(t, err)
	_, err = http.DefaultClient.Do(request) //nolint:bodyclose // there is none
	require.ErrorIs(t, err, context.Canceled)

	record := s.Journal.Snapshot()
	for ; record.Entries[0].Ended.IsZero(); record = s.Journal.Snapshot() {
		<-s.Journal.Changed(record.Revision)
	}
	assert.Equal(t, journal.HungUp, record.Entries[0].Delivery)
	assert.True(t, record.Entries[0].Committed)
}
