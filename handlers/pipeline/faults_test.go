package pipeline_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/outbox"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// mailer is an API of another shape than the cloud's. A path names an operation, and each sends a mail.
type mailer struct {
	t          *testing.T
	url        string
	sandbox    *sandbox.Sandbox
	operations map[string]*journal.Operation
}

func (m *mailer) Authenticate(c *pipeline.Call) error {
	c.Sandbox, c.Principal = m.sandbox.Sandbox, core.Owner
	return nil
}

func (m *mailer) Resolve(c *pipeline.Call, _ http.Header) error {
	c.Operation = m.operations[c.Request.URL.Path[1:]]
	return nil
}

func (*mailer) Validate(*pipeline.Call) error { return nil }

func (m *mailer) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	assert.NoError(m.t, outbox.Add(core.TxFrom(r.Context()), &outbox.Message{Type: outbox.Email}))
	if r.URL.Path == "/crash" {
		panic("on purpose")
	}
}

func (*mailer) Fail(w http.ResponseWriter, _ *pipeline.Call, err error) {
	w.Header().Set("Mailer-Code", problem.From(err).Code)
	w.WriteHeader(problem.From(err).Status)
}

func startMailer(t *testing.T) *mailer {
	t.Helper()
	database, err := db.Open(t.Context(), db.Config{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	cloud, err := core.New(database)
	require.NoError(t, err)
	shared := pipeline.Shared{Cloud: cloud, Sandboxes: sandbox.NewManager(cloud, 0)}

	dialect := idempotency.Platform()
	dialect.Annotate = func(_ *http.Request, answer *idempotency.Response, outcome idempotency.Outcome) {
		answer.Header.Set("Mailer-Outcome", string(outcome))
	}
	m := &mailer{t: t, operations: map[string]*journal.Operation{}}
	var all []*journal.Operation
	for id, afterTimeout := range map[string]idempotency.Ending{"slow": idempotency.Hold, "express": idempotency.Release, "crash": ""} {
		m.operations[id] = &journal.Operation{ID: id, Class: journal.ClassOptional, Dialect: &dialect, AfterTimeout: afterTimeout}
		all = append(all, m.operations[id])
	}
	handler, err := pipeline.New(shared, pipeline.Config{Name: "mailer", API: m, Operations: all, MaxBody: 1})
	require.NoError(t, err)
	m.sandbox, err = shared.Sandboxes.Create(sandbox.Settings{})
	require.NoError(t, err)

	server := httptest.NewServer(&gateway.Gateway{
		Surfaces: []gateway.Surface{{Claims: gateway.Under(""), Handler: handler}}, Logger: slog.New(slog.DiscardHandler),
	})
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *mailer) arm(spec fault.Spec) {
	_, err := m.sandbox.Arm(spec)
	require.NoError(m.t, err)
}

func (m *mailer) expect(status int, operation, key string) http.Header {
	m.t.Helper()
	request, err := http.NewRequestWithContext(m.t.Context(), http.MethodPost, m.url+"/"+operation, nil)
	require.NoError(m.t, err)
	request.Header.Set("Idempotency-Key", key)
	response, err := http.DefaultClient.Do(request)
	require.NoError(m.t, err)
	defer response.Body.Close()
	require.Equal(m.t, status, response.StatusCode)
	return response.Header
}

func (m *mailer) sent(filter outbox.Filter) int {
	page, err := m.sandbox.Outbox(core.Query{}, core.OldestFirst, filter)
	require.NoError(m.t, err)
	return len(page.Items)
}

func (m *mailer) verdict() verdict.Verdict {
	v, err := m.sandbox.Verdict()
	require.NoError(m.t, err)
	return v
}

func TestAProviderTimeoutCommitsAndThenHoldsOrFreesTheKey(t *testing.T) {
	m := startMailer(t)
	m.arm(fault.Spec{Operation: "express", Kind: fault.ProviderTimeout})
	m.arm(fault.Spec{Operation: "slow", Kind: fault.ProviderTimeout})

	assert.Equal(t, "provider_error", m.expect(http.StatusBadGateway, "express", "a").Get("Mailer-Code"))
	m.expect(http.StatusOK, "express", "a")
	assert.Empty(t, m.verdict().Findings)

	m.expect(http.StatusBadGateway, "slow", "b")
	m.expect(http.StatusConflict, "slow", "b")
	assert.Equal(t, 1, m.sent(outbox.Filter{Operation: "slow"}))
	require.NoError(t, m.sandbox.Advance(3*time.Minute))
	m.expect(http.StatusOK, "slow", "b")
	assert.Contains(t, m.verdict().Findings[0].Message, "2 messages where one was meant")
	assert.Equal(t, 4, m.sent(outbox.Filter{Type: outbox.Email}))
	assert.Zero(t, m.sent(outbox.Filter{Type: outbox.Webhook}))
}

func TestUntilRetriedTellsOneRetryToWaitAndReplaysTheNext(t *testing.T) {
	m := startMailer(t)
	m.arm(fault.Spec{Operation: "slow", Kind: fault.ErrorDuring, UntilRetried: true, Delay: new(time.Minute), Times: 2})
	m.expect(http.StatusGatewayTimeout, "slow", "a")
	assert.Zero(t, m.sent(outbox.Filter{}))
	m.expect(http.StatusConflict, "slow", "a")
	assert.Equal(t, "replayed", m.expect(http.StatusOK, "slow", "a").Get("Mailer-Outcome"))

	m.expect(http.StatusGatewayTimeout, "slow", "b")
	m.expect(http.StatusOK, "express", "another request")
	assert.Equal(t, 2, m.sent(outbox.Filter{Operation: "slow"}))
}

func TestAnInjectedErrorTellsTheDialectWhetherAnythingRan(t *testing.T) {
	m := startMailer(t)
	m.arm(fault.Spec{Operation: "slow", Kind: fault.Reject, Status: 599})
	m.arm(fault.Spec{Operation: "slow", Kind: fault.ErrorAfter})
	assert.Equal(t, "unavailable", m.expect(599, "slow", "a").Get("Mailer-Outcome"))
	assert.Equal(t, "unknown", m.expect(http.StatusInternalServerError, "slow", "a").Get("Mailer-Outcome"))
}

func TestAPanicClosesItsEntryAndGivesItsFaultBack(t *testing.T) {
	m := startMailer(t)
	m.arm(fault.Spec{Operation: "*", Kind: fault.ErrorAfter, Status: http.StatusBadGateway})
	m.expect(http.StatusInternalServerError, "crash", "a")
	entry := m.sandbox.Journal.Snapshot().Entries[0]
	assert.False(t, entry.Working || entry.Committed)
	assert.Zero(t, m.sent(outbox.Filter{}))
	m.expect(http.StatusBadGateway, "slow", "b")
}
