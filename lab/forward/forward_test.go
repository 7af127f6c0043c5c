package forward_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/authority"
	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/wire"
)

type rig struct {
	*forward.Proxy
	t      *testing.T
	client *http.Client
}

func open(t *testing.T, routes ...forward.Route) *rig {
	signer, err := authority.New()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, signer.Close()) })
	opened, err := forward.Open(forward.Config{
		Addr: "127.0.0.1:0", Routes: routes, Authority: signer, Logger: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	t.Cleanup(opened.Close)

	certificate, err := os.ReadFile(signer.TrustEnv()["ONCEPLANE_CA_FILE"])
	require.NoError(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	address, err := url.Parse(opened.Origin)
	require.NoError(t, err)
	transport := &http.Transport{Proxy: http.ProxyURL(address), TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	t.Cleanup(transport.CloseIdleConnections)
	return &rig{Proxy: opened, t: t, client: &http.Client{Transport: transport}}
}

// echoing answers with its name, and with the request as it sees it.
func echoing(name string, hosts ...forward.Pattern) forward.Route {
	return forward.Route{Name: name, Hosts: hosts, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s: %s %s tls=%t%s", name, r.Host, r.RequestURI, r.TLS != nil, r.Header.Get("Proxy-Authorization"))
	})}
}

// get returns the body, or else the error's text.
func (r *rig) get(url string) string {
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, url, nil)
	require.NoError(r.t, err)
	response, err := r.client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return string(body)
}

func (r *rig) dial() net.Conn {
	conn, err := new(net.Dialer).DialContext(r.t.Context(), "tcp", strings.TrimPrefix(r.Origin, "http://"))
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// raw sends the heads of requests at once, and returns all that comes back.
func (r *rig) raw(heads ...string) string {
	conn := r.dial()
	fmt.Fprint(conn, strings.Join(heads, "\r\n\r\n")+"\r\nConnection: close\r\n\r\n")
	answer, _ := io.ReadAll(conn) // a refusal may leave a request unread, and so end in a reset
	return string(answer)
}

func TestTheClosestPatternAnswers(t *testing.T) {
	r := open(t, echoing("wide", "*.shop.test"), echoing("exact", "a.eu.shop.test", "192.0.2.7"), echoing("narrow", "*.eu.shop.test"))

	assert.Equal(t, "wide: x.y.shop.test /a tls=true", r.get("https://x.y.shop.test/a"))
	assert.Equal(t, "narrow: b.eu.shop.test:8443 / tls=true", r.get("https://b.eu.shop.test:8443"))
	assert.Equal(t, "exact: A.EU.shop.test. /a?b tls=false", r.get("http://A.EU.shop.test./a?b"))
	assert.Equal(t, "exact: 192.0.2.7 / tls=true", r.get("https://192.0.2.7"))
	assert.Contains(t, r.get("https://shop.test"), "Forbidden")
	assert.Contains(t, r.get("http://myshop.test"), `"myshop.test" is none of them`)
	assert.Equal(t, []string{"shop.test", "myshop.test"}, r.Refused())
	assert.Equal(t, forward.Requests, r.Contacts()["wide"])
}

func TestEveryWayToUseAProxyGivesThePlainRequest(t *testing.T) {
	r := open(t, echoing("shop", "shop.test"))
	for want, heads := range map[string][]string{
		"shop: shop.test /a%2fb|c?d=/ tls=true": {"GET https://shop.test/a%2fb|c?d=/ HTTP/1.1\r\nHost: shop.test\r\nProxy-Authorization: x"},
		"shop: shop.test /?d=/ tls=false":       {"GET http://shop.test?d=/ HTTP/1.1\r\nHost: other.test"},
		"shop: shop.test / tls=false":           {"GET http://shop.test HTTP/1.1\r\nHost: shop.test"},
		"shop: shop.test /early tls=false":      {"CONNECT shop.test:80 HTTP/1.0", "GET /early HTTP/1.1\r\nHost: shop.test"},
	} {
		assert.True(t, strings.HasSuffix(r.raw(heads...), "\r\n"+want), "%s\n%s", want, r.raw(heads...))
	}
	assert.Contains(t, r.raw("GET / HTTP/1.1\r\nHost: shop.test"), "400 Bad Request", "a web page could send this")
}

func TestHTTP2IsForAClientThatOffersNothingElse(t *testing.T) {
	protocol := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto) })
	route := forward.Route{Name: "shop", Hosts: []forward.Pattern{"shop.test"}, Handler: protocol}
	either := open(t, route)
	only2 := open(t, route)
	transport := only2.client.Transport.(*http.Transport)
	transport.Protocols = new(http.Protocols)
	transport.Protocols.SetHTTP2(true)

	assert.Equal(t, "HTTP/1.1", either.get("https://shop.test/"))
	assert.Equal(t, "HTTP/2.0", only2.get("https://shop.test/"))
}

func TestNothingIsSentToANamedOrAnUnnamedHost(t *testing.T) {
	var lookups, visits atomic.Int32
	usual := net.DefaultResolver
	t.Cleanup(func() { net.DefaultResolver = usual })
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		lookups.Add(1)
		return nil, errors.New("no name may be looked up")
	}}
	bystander := httptest.NewUnstartedServer(http.NotFoundHandler())
	bystander.Config.ConnState = func(net.Conn, http.ConnState) { visits.Add(1) }
	bystander.Start()
	defer bystander.Close()
	server := httptest.NewServer(echoing("upstream").Handler)
	defer server.Close()

	var dialed sync.Map
	upstream, err := proxy.New(proxy.Config{URL: server.URL, Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		dialed.Store(address, true)
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}})
	require.NoError(t, err)
	api, err := upstream.Listen(proxy.PortConfig{Config: port.Config{Addr: "127.0.0.1:0"}, Wire: wire.New(journal.NewBudget().Open())})
	require.NoError(t, err)
	defer api.Close()
	r := open(t, forward.Route{Name: "shop", Hosts: []forward.Pattern{"shop.test"}, Handler: api.Handler()})

	assert.Equal(t, "upstream: shop.test /a tls=false", r.get("https://shop.test/a"))
	assert.Equal(t, "upstream: shop.test /a tls=false", r.get("http://shop.test/a"))
	for _, other := range []string{"other.test:443", bystander.Listener.Addr().String()} {
		const tunnel = "CONNECT shop.test:80 HTTP/1.1\r\nHost: shop.test"
		for _, heads := range [][]string{
			{"CONNECT " + other + " HTTP/1.1\r\nHost: shop.test"},
			{"GET http://" + other + "/ HTTP/1.1\r\nHost: shop.test"},
			{"GET https://shop.test@" + other + "/ HTTP/1.1\r\nHost: shop.test"},
			{tunnel, "GET / HTTP/1.1\r\nHost: " + other},
			{tunnel, "GET http://" + other + "/ HTTP/1.1\r\nHost: shop.test"},
			{tunnel, "CONNECT " + other + " HTTP/1.1\r\nHost: shop.test"},
		} {
			assert.Regexp(t, `HTTP/1.1 40[03] `, r.raw(heads...), heads)
		}
	}

	dialed.Range(func(address, _ any) bool { return assert.Equal(t, server.Listener.Addr().String(), address) })
	assert.Zero(t, lookups.Load())
	assert.Zero(t, visits.Load())
	assert.Equal(t, []string{"other.test", "127.0.0.1"}, r.Refused())
}

func TestTheListOfRefusedHostsIsBounded(t *testing.T) {
	r := open(t, echoing("shop", "shop.test"))
	for i := range forward.MostRefused + 5 {
		assert.Contains(t, r.get(fmt.Sprintf("http://%d.%s.test", i, strings.Repeat("a", 1000))), "none of them")
	}

	assert.Len(t, r.Refused(), forward.MostRefused)
	assert.Len(t, r.Refused()[0], 253)
}

func TestCloseEndsATunnelThatHasSentNothing(t *testing.T) {
	r := open(t, echoing("shop", "shop.test"))
	conn := r.dial()
	fmt.Fprint(conn, "CONNECT shop.test:443 HTTP/1.1\r\nHost: shop.test\r\n\r\n")
	answer := bufio.NewReader(conn)
	status, err := answer.ReadString('\n')
	require.NoError(t, err)
	require.Contains(t, status, "200")

	r.Close()

	_, err = io.ReadAll(answer)
	assert.NoError(t, err)
	assert.Equal(t, forward.OnlyTunnels, r.Contacts()["shop"])
}

func TestAPatternIsAHostAlone(t *testing.T) {
	for text, want := range map[string]forward.Pattern{
		" API.Shop.test. ": "api.shop.test", "*.shop.test": "*.shop.test", "[2001:DB8::1]": "2001:db8::1",
		"": "", "*": "", "*shop.test": "", "a.*.test": "", "shop.test:443": "", "https://key@shop.test": "", "a b.test": "",
		"localhost": "", "*.localhost": "", "127.0.0.1": "", "*.192.0.2.7": "", strings.Repeat("a.", 130) + "test": "",
	} {
		got, err := forward.ParsePattern(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == "", err != nil, text)
		assert.NotContains(t, fmt.Sprint(err), "key@")
	}
}

func TestNoEntryOfNoProxyLeadsPastTheProxy(t *testing.T) {
	r := open(t, echoing("shop", "api.shop.test", "*.mail.test", "192.0.2.7"))
	const covering = "*,.test,shop.test,*.shop.test,API.shop.test:443,mail.test,eu.mail.test,192.0.2.0/24"

	env := r.Env("127.0.0.1", forward.Inherited{NoProxy: covering + ", db.test,www.shop.test,198.51.100.0/24,localhost"})

	assert.Equal(t, "localhost,127.0.0.1,::1,db.test,www.shop.test,198.51.100.0/24", env["NO_PROXY"])
	assert.Contains(t, env["JAVA_TOOL_OPTIONS"], "|db.test|*.db.test|www.shop.test|*.www.shop.test ")
}
