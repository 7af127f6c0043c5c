package pipeline

import (
	"net/http"

	"github.com/go-chi/chi/v5/middleware"

	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/wire"
)

// Fail answers with an error in the API's shape. If that is a 500 or the database failed, the cause is logged.
func Fail(api API, w http.ResponseWriter, c *Call, err error) {
	tracked := middleware.NewWrapResponseWriter(w, 1)
	api.Fail(tracked, c, err)
	if tracked.Status() >= http.StatusInternalServerError && problem.IsUnexpected(err) {
		c.LogError(err)
	}
}

// fail replaces the response with an error from outside the key layer, and adds what the operation's dialect
// adds to every response. The outcome says whether the work may have been done.
func (c *Call) fail(out *wire.Response, err error, outcome idempotency.Outcome) {
	out.Reset()
	Fail(c.pipeline.API, out, c, err)
	if c.Operation == nil || c.Operation.Dialect == nil || c.Operation.Dialect.Annotate == nil {
		return
	}
	response := &idempotency.Response{Status: out.Status, Header: out.Header(), Body: out.Body}
	c.Operation.Dialect.Annotate(c.Request, response, outcome)
	out.Status = response.Status
	out.Body = response.Body
}
