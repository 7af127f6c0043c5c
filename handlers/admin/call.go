package admin

import (
	"context"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// A call is what an adapter may need of a request, beyond its generated type.
type call struct {
	match   *spec.Match
	body    []byte
	sandbox *sandbox.Sandbox // nil if the path names none
}

type callKey struct{}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

func bodyOf(ctx context.Context) []byte { return callOf(ctx).body }

// sandboxOf returns the sandbox that the request's path names.
func sandboxOf(ctx context.Context) *sandbox.Sandbox { return callOf(ctx).sandbox }

// findSandbox runs before every adapter, and refuses a path that names a sandbox which does not exist.
func (s server) findSandbox(next StrictHandlerFunc, _ string) StrictHandlerFunc {
	return func(ctx context.Context, w http.ResponseWriter, r *http.Request, request any) (_ any, err error) {
		c := callOf(ctx)
		if strings.Contains(c.match.Pattern, "{id}") {
			c.sandbox, err = s.sandboxes.Get(c.match.Param("id"))
		}
		if err != nil {
			return nil, err
		}
		return next(ctx, w, r, request)
	}
}
