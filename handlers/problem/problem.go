// Package problem is the one place where an error becomes an HTTP status, and renders it as the
// application/problem+json of the cloud and admin APIs. It may import resources/core and below.
package problem

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

var statuses = map[core.Code]int{
	core.BadRequest:           http.StatusBadRequest,
	core.Unauthenticated:      http.StatusUnauthorized,
	core.Forbidden:            http.StatusForbidden,
	core.NotFound:             http.StatusNotFound,
	core.MethodNotAllowed:     http.StatusMethodNotAllowed,
	core.Conflict:             http.StatusConflict,
	core.PreconditionFailed:   http.StatusPreconditionFailed,
	core.PayloadTooLarge:      http.StatusRequestEntityTooLarge,
	core.UnsupportedMediaType: http.StatusUnsupportedMediaType,
	core.ValidationFailed:     http.StatusUnprocessableEntity,
	core.PreconditionRequired: http.StatusPreconditionRequired,
	core.RateLimited:          http.StatusTooManyRequests,
	core.Internal:             http.StatusInternalServerError,
	core.Unavailable:          http.StatusServiceUnavailable,
}

// An Injected error is a fault's. Its status is 429 or any 5xx.
type Injected struct {
	Status int
	// Code replaces the one that goes with the status.
	Code   core.Code
	Detail string
}

func (e *Injected) Error() string { return e.Detail }

// Unwrap gives the refusal that the fault passes for.
func (e *Injected) Unwrap() error {
	code := core.Unavailable
	switch e.Status {
	case http.StatusTooManyRequests:
		code = core.RateLimited
	case http.StatusInternalServerError:
		code = core.Internal
	}
	return &core.Error{Code: cmp.Or(e.Code, code), Detail: e.Detail}
}

// From describes any error in words that are safe to send. An API with a shape of its own starts here too.
func From(err error) api.Problem {
	e := classify(err)
	status := statuses[e.Code]
	if injected, ok := errors.AsType[*Injected](err); ok {
		status = injected.Status
	}
	return api.Problem{
		Title: cmp.Or(http.StatusText(status), "Server Error"), Status: status, Detail: e.Detail,
		Code: string(e.Code), Reason: string(e.Reason), Errors: e.Fields,
		Retryable: e.Reason == core.ResourceBusy || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError,
	}
}

func classify(err error) *core.Error {
	if e, ok := errors.AsType[*core.Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*etag.Error](err); ok {
		for code, status := range statuses {
			if status == e.Status {
				return &core.Error{Code: code, Detail: e.Detail}
			}
		}
	}
	switch {
	case errors.Is(err, db.ErrNoSandbox):
		return &core.Error{Code: core.Unauthenticated, Detail: "The credential belongs to no sandbox. Its sandbox may have been deleted."}
	case errors.Is(err, db.ErrReset):
		return &core.Error{Code: core.Unavailable, Detail: "The sandbox was reset while this request was under way, so it had no effect."}
	case errors.Is(err, db.ErrFull):
		return &core.Error{Code: core.Unavailable, Detail: "No new write is taken: " + err.Error() + ". Reset a sandbox, raise the limit, or use --db."}
	case errors.Is(err, db.ErrStorage):
		return &core.Error{Code: core.Unavailable, Detail: "The database failed, and a write may or may not have taken effect. The server's log has the cause."}
	}
	return &core.Error{Code: core.Internal, Detail: "The server failed. Its log has the cause, under this request's id."}
}

// Write answers with an error.
func Write(w http.ResponseWriter, err error) { Send(w, From(err)) }

// Send answers with a problem, which takes its request_id from the response's X-Request-Id.
func Send(w http.ResponseWriter, p api.Problem) {
	p.RequestID = w.Header().Get("X-Request-Id")
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // fails only if the client is gone
}

// IsUnexpected reports whether the client is told less than the error says, so that it belongs in the log.
func IsUnexpected(err error) bool {
	_, refusal := errors.AsType[*core.Error](err)
	return errors.Is(err, db.ErrStorage) || !refusal && classify(err).Code == core.Internal
}
