// Package gateway is the front door of the server: it gives a request its id, checks its Host, hands it
// to the surface that claims it, and logs it. Of the other handlers it imports only problem.
package gateway

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/tracing"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Surface is one API or set of pages.
type Surface struct {
	Claims  func(*http.Request) bool
	Handler http.Handler
}

// Under claims the paths that are one of the roots, or below one.
func Under(roots ...string) func(*http.Request) bool {
	return func(r *http.Request) bool {
		for _, root := range roots {
			if rest, ok := strings.CutPrefix(r.URL.Path, root); ok && (rest == "" || rest[0] == '/') {
				return true
			}
		}
		return false
	}
}

// Reads claims GET and HEAD of one path, with or without a trailing slash.
func Reads(path string) func(*http.Request) bool {
	return func(r *http.Request) bool {
		return (r.Method == http.MethodGet || r.Method == http.MethodHead) && strings.TrimSuffix(r.URL.Path, "/") == path
	}
}

// A Gateway is the server's root handler.
type Gateway struct {
	// Surfaces are asked in order.
	Surfaces []Surface
	// Unclaimed, if set, is told of a request that none of them claims, before it gets a 404.
	Unclaimed func(*http.Request)
	// Exposed lets any Host in. Otherwise only a loopback name gets in, which keeps out a web page that has
	// pointed its own name at this machine.
	Exposed bool
	// PublicURL, without a trailing slash, replaces the request's own scheme and host in absolute URLs.
	PublicURL string
	Logger    *slog.Logger
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	visit := &Visit{ID: tracing.RequestID(ctx), BaseURL: cmp.Or(g.PublicURL, ownURL(r)), Reused: tracing.UseConn(ctx)}
	w.Header().Set("X-Request-Id", visit.ID)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	r = r.WithContext(context.WithValue(ctx, visitKey{}, visit))
	tracked := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
	defer g.log(tracked, r, visit, time.Now())
	defer rescue(tracked, visit)

	if !g.Exposed && !loopback.Is(r.Host) {
		problem.Write(tracked, refusal.Forbidden.Errorf(
			"The Host %q is not a loopback name. Use localhost or 127.0.0.1, or start the server with --public-url.", refusal.Excerpt(r.Host)))
		return
	}
	for _, surface := range g.Surfaces {
		if surface.Claims(r) {
			surface.Handler.ServeHTTP(tracked, r)
			return
		}
	}
	if g.Unclaimed != nil {
		g.Unclaimed(r)
	}
	problem.Write(tracked, refusal.NotFound.Errorf("There is no route %q. The routes are at %s/docs.", refusal.Excerpt(r.URL.Path), visit.BaseURL))
}

func ownURL(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + ownHost(r)
	}
	return "http://" + ownHost(r)
}

// ownHost puts back a port that the client left out of Host. Azure's Java SDK always does. From any other client
// on another machine, no port means the default one, which something on the way may have mapped to ours.
func ownHost(r *http.Request) string {
	local, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	_, _, err := net.SplitHostPort(r.Host)
	hasPort := err == nil
	if hasPort || !isTCP {
		return r.Host
	}
	if local.IP.IsLoopback() && loopback.Is(r.Host) || strings.Contains(r.UserAgent(), "azsdk-java") {
		return net.JoinHostPort(strings.Trim(r.Host, "[]"), strconv.Itoa(local.Port))
	}
	return r.Host
}

// rescue answers a panic with a 500. A handler that means to drop the connection still does.
func rescue(w middleware.WrapResponseWriter, visit *Visit) {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way
		visit.LogError(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		if w.Status() == 0 {
			problem.Write(w, visit.cause)
			return
		}
	}
	panic(http.ErrAbortHandler)
}

// log leaves out the query and the headers, where credentials travel.
func (g *Gateway) log(w middleware.WrapResponseWriter, r *http.Request, visit *Visit, began time.Time) {
	level := slog.LevelInfo
	if visit.debug {
		level = slog.LevelDebug
	}
	if visit.cause != nil {
		level = slog.LevelError
	}
	if !g.Logger.Enabled(r.Context(), level) {
		return
	}
	attrs := []slog.Attr{
		slog.String("method", r.Method),
		slog.String("path", fmt.Sprintf("%.300s", visit.Hide(journal.Clip(r.URL.Path)))),
		slog.Int("status", w.Status()),
		slog.Duration("took", time.Since(began).Round(time.Microsecond)),
		slog.String("request_id", visit.ID),
	}
	if visit.Call != nil {
		attrs = append(attrs, visit.Call.LogAttrs()...)
	}
	if visit.cause != nil {
		attrs = append(attrs, slog.String("error", visit.Hide(visit.cause.Error())))
	}
	g.Logger.LogAttrs(r.Context(), level, "request", attrs...)
}
