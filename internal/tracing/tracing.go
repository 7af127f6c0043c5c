// Package tracing carries a request's id in its context, and tells whether its connection has served a request before.
package tracing

import (
	"context"
	"net"
	"sync/atomic"

	"github.com/google/uuid"
)

type (
	requestKey struct{}
	connKey    struct{}
)

// RequestID returns the id that the context carries, or else a new one.
func RequestID(ctx context.Context) string {
	if id, ok := ctx.Value(requestKey{}).(string); ok {
		return id
	}
	return uuid.NewString()
}

// WithRequestID returns a context that carries the id.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

// ConnContext is an [http.Server.ConnContext] that makes [UseConn] work.
func ConnContext(ctx context.Context, _ net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, new(atomic.Bool))
}

// UseConn marks a request's connection as used, and reports whether an earlier request had done so.
func UseConn(ctx context.Context) (reused bool) {
	used, ok := ctx.Value(connKey{}).(*atomic.Bool)
	return ok && used.Swap(true)
}
