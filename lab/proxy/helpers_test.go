package proxy_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/wire"
)

// A dialer notes where the proxy wants to go, and connects it to the test's own server whatever that is.
type dialer struct {
	server net.Listener // nil refuses

	mu    sync.Mutex
	asked []string
}

func (d *dialer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	d.mu.Lock()
	d.asked = append(d.asked, address)
	d.mu.Unlock()
	if d.server == nil {
		return nil, errors.New("connection refused")
	}
	return new(net.Dialer).DialContext(ctx, network, d.server.Addr().String())
}

func (d *dialer) addresses() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.asked
}

// A rig is a port in front of an upstream.
type rig struct {
	*proxy.Port
	*wire.Wire
	*dialer
	t      *testing.T
	client *http.Client
	failed chan struct{} // closed once the upstream has failed
}

func start(t *testing.T, handler http.HandlerFunc) *rig {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return before(t, server.Listener, proxy.Config{URL: server.URL})
}

func before(t *testing.T, server net.Listener, cfg proxy.Config) *rig {
	return listen(t, server, cfg, true)
}

func listen(t *testing.T, server net.Listener, cfg proxy.Config, closeConnections bool) *rig {
	r := &rig{t: t, Wire: wire.New(journal.NewBudgetOf(8<<20, 8<<20).Open()), dialer: &dialer{server: server}, client: &http.Client{
		Transport:     &http.Transport{DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	cfg.Dial = r.dial
	upstream, err := proxy.New(cfg)
	require.NoError(t, err)
	r.failed = make(chan struct{})
	r.Port, err = upstream.Listen(proxy.PortConfig{
		Config:    port.Config{Addr: "127.0.0.1:0", CloseConnections: closeConnections},
		Wire:      r.Wire,
		OnFailure: sync.OnceFunc(func() { close(r.failed) }),
	})
	require.NoError(t, err)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) arm(spec fault.Spec) {
	_, err := r.Faults.Arm(spec, proxy.Faults(), nil)
	require.NoError(r.t, err)
}

// open sends "METHOD TARGET", with headers as pairs.
func (r *rig) open(request string, body io.Reader, headers ...string) (*http.Response, error) {
	method, target, _ := strings.Cut(request, " ")
	out, err := http.NewRequestWithContext(r.t.Context(), method, r.Origin+target, body)
	require.NoError(r.t, err)
	for i := 0; i < len(headers); i += 2 {
		out.Header.Set(headers[i], headers[i+1])
	}
	return r.client.Do(out)
}

type answer struct {
	status, proto int
	header        http.Header
	body          string
	err           error
}

func (r *rig) send(request, body string, headers ...string) answer {
	response, err := r.open(request, strings.NewReader(body), headers...)
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.ProtoMajor, response.Header, string(got), err}
}

func (r *rig) entries() []journal.Entry { return r.Journal.Snapshot().Entries }

// await returns the journal once it is as wanted.
func (r *rig) await(wanted func([]journal.Entry) bool) []journal.Entry {
	for {
		record := r.Journal.Snapshot()
		if wanted(record.Entries) {
			return record.Entries
		}
		<-r.Journal.Changed(record.Revision)
	}
}
