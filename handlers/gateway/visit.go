package gateway

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/internal/secret"
)

// A Visit is what the gateway knows of a request.
type Visit struct {
	ID string
	// BaseURL is where the client reaches this server.
	BaseURL string
	// Reused says that an earlier request came on the same connection.
	Reused bool
	// Secrets, if set, are those of the API that the request is for. They stay out of its line in the log.
	Secrets *secret.Masker
	// Call, if set, is the surface's own record of the request.
	Call Call

	cause error
	debug bool
}

// A Call has more to say in its request's line in the log, but never a secret.
type Call interface{ LogAttrs() []slog.Attr }

type visitKey struct{}

// VisitFrom returns the visit of a request that came through the gateway.
func VisitFrom(ctx context.Context) *Visit { return ctx.Value(visitKey{}).(*Visit) }

// IsFromOwnPage reports whether the request's Origin is the server's. Behind a proxy that is --public-url's, whatever
// the Host says.
func IsFromOwnPage(r *http.Request) bool {
	return strings.HasPrefix(VisitFrom(r.Context()).BaseURL+"/", r.Header.Get("Origin")+"/")
}

// Hide masks the secrets in a text that quotes the request.
func (v *Visit) Hide(text string) string {
	if v.Secrets == nil {
		return secret.Hide(text)
	}
	return v.Secrets.Hide(text)
}

// LogAtDebug logs the request at debug: it is one that an open page makes by itself.
func (v *Visit) LogAtDebug() { v.debug = true }

// LogError logs the request as an error, with a cause that the client is not told.
func (v *Visit) LogError(cause error) { v.cause = cause }
