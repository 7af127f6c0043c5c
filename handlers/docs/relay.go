package docs

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/tracing"
)

// This file carries an Execute to the user's API. That API is on another port, which need not allow the page's origin.
//
// The request and the response each travel inside a plain POST. So the API gets no cookie or token of the console's,
// and the browser acts on nothing that the API says: no redirect, no cookie and no page.

// The headers of that POST and of its response. The API's own headers are encoded as a query is.
const (
	methodHeader  = "Onceplane-Method"
	pathHeader    = "Onceplane-Path"
	headersHeader = "Onceplane-Headers"
	statusHeader  = "Onceplane-Status" // "lost" if the API closed the connection instead
)

func (cfg Config) relay(w http.ResponseWriter, r *http.Request) {
	gateway.VisitFrom(r.Context()).LogAtDebug() // the port logs it too
	api, inner, err := cfg.unwrap(r)
	if err != nil {
		page.Fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("Cache-Control", "no-store")
	out := &wrapper{outer: w, header: http.Header{}, isHead: inner.Method == http.MethodHead}
	defer out.reportLoss()
	api.ServeHTTP(out, inner)
	out.WriteHeader(http.StatusOK)
}

// unwrap returns the request that r carries, as if it had come to the sandbox's port. A page of another origin cannot
// send one, since a browser lets it set these headers only with the server's leave.
func (cfg Config) unwrap(r *http.Request) (http.Handler, *http.Request, error) {
	sandbox, err := cfg.sandbox(r)
	if err != nil {
		return nil, nil, err
	}
	if sandbox == nil {
		return nil, nil, refusal.Unauthenticated.Errorf("Sign in to the console to send a request to this sandbox.")
	}
	name := r.URL.Query().Get("api")
	i := slices.IndexFunc(cfg.Specs, func(s Spec) bool { return s.isUsers() && (s.Name == name || name == "") })
	if i < 0 {
		return nil, nil, refusal.NotFound.Errorf("There is no API of yours named %q.", refusal.Excerpt(name))
	}
	ports, err := sandbox.Ports()
	if err != nil {
		return nil, nil, err
	}
	port := ports.Of(cfg.Specs[i].API.Label.API)
	address, err := url.Parse(port.URL(gateway.VisitFrom(r.Context()).BaseURL))
	if err != nil {
		return nil, nil, err
	}
	method := r.Header.Get(methodHeader)
	path := r.Header.Get(pathHeader)
	headers, headersErr := url.ParseQuery(r.Header.Get(headersHeader))
	// It counts as the first request of a connection, as every Execute does.
	ctx := tracing.WithRequestID(tracing.ConnContext(r.Context(), nil), gateway.VisitFrom(r.Context()).ID)
	inner, err := http.NewRequestWithContext(ctx, method, "http://"+address.Host+path, r.Body)
	if err != nil || headersErr != nil || method == "" || !strings.HasPrefix(path, "/") {
		return nil, nil, refusal.BadRequest.Errorf("This route is for Execute in /docs. Send your own requests to %s.", address)
	}
	inner.URL.Scheme = ""
	inner.URL.Host = ""
	inner.RequestURI = path
	inner.ContentLength = r.ContentLength
	inner.RemoteAddr = r.RemoteAddr
	inner.TLS = r.TLS
	inner.Header.Set("User-Agent", r.UserAgent())
	for name := range headers {
		inner.Header.Set(name, headers.Get(name))
	}
	return port.Handler, inner, nil
}

// A wrapper sends the API's response inside a 200.
type wrapper struct {
	outer   http.ResponseWriter
	header  http.Header
	isHead  bool
	started bool
}

func (w *wrapper) Header() http.Header { return w.header }

func (w *wrapper) WriteHeader(status int) {
	if w.started || status < http.StatusOK {
		return
	}
	w.started = true
	w.outer.Header().Set(statusHeader, strconv.Itoa(status))
	w.outer.Header().Set(headersHeader, url.Values(w.header).Encode())
	if !w.isHead && status != http.StatusNotModified {
		for _, name := range []string{"Content-Length", "Content-Encoding"} {
			w.outer.Header()[name] = w.header[name]
		}
	}
	w.outer.WriteHeader(http.StatusOK)
}

func (w *wrapper) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	if w.isHead {
		return len(p), nil
	}
	return w.outer.Write(p)
}

func (w *wrapper) Flush() {
	w.WriteHeader(http.StatusOK)
	_ = http.NewResponseController(w.outer).Flush() // fails only if the client is gone
}

// reportLoss, deferred, answers for a handler that drops the connection. A browser that got nothing would send the
// request again, and say nothing of it.
func (w *wrapper) reportLoss() {
	cause := recover()
	switch {
	case cause == nil:
	case cause == http.ErrAbortHandler && !w.started: //nolint:errorlint // net/http compares it the same way
		w.outer.Header().Set(statusHeader, "lost")
		w.outer.WriteHeader(http.StatusOK)
	default:
		panic(cause)
	}
}
