// Package problem is the one place where an error becomes an HTTP status, and renders it as the
// application/problem+json of the cloud and admin APIs. It imports no database.
package problem

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/internal/refusal"
)

var statuses = map[refusal.Code]int{
	refusal.BadRequest:           http.StatusBadRequest,
	refusal.Unauthenticated:      http.StatusUnauthorized,
	refusal.Forbidden:            http.StatusForbidden,
	refusal.NotFound:             http.StatusNotFound,
	refusal.MethodNotAllowed:     http.StatusMethodNotAllowed,
	refusal.Conflict:             http.StatusConflict,
	refusal.PreconditionFailed:   http.StatusPreconditionFailed,
	refusal.PayloadTooLarge:      http.StatusRequestEntityTooLarge,
	refusal.UnsupportedMediaType: http.StatusUnsupportedMediaType,
	refusal.ValidationFailed:     http.StatusUnprocessableEntity,
	refusal.PreconditionRequired: http.StatusPreconditionRequired,
	refusal.RateLimited:          http.StatusTooManyRequests,
	refusal.Internal:             http.StatusInternalServerError,
	refusal.Unavailable:          http.StatusServiceUnavailable,
}

// An Injected error is a fault's. Its status is 404, 429 or any 5xx.
type Injected struct {
	Status int
	// Code replaces the one that goes with the status.
	Code   refusal.Code
	Detail string
}

func (e *Injected) Error() string { return e.Detail }

// Unwrap gives the refusal that the fault passes for.
func (e *Injected) Unwrap() error {
	code := refusal.Unavailable
	switch e.Status {
	case http.StatusNotFound:
		code = refusal.NotFound
	case http.StatusTooManyRequests:
		code = refusal.RateLimited
	case http.StatusInternalServerError:
		code = refusal.Internal
	}
	return &refusal.Error{Code: cmp.Or(e.Code, code), Detail: e.Detail}
}

// From describes any error in words that are safe to send. An API with a shape of its own starts here too.
func From(err error) refusal.Problem {
	e := classify(err)
	status := statuses[e.Code]
	if injected, ok := errors.AsType[*Injected](err); ok {
		status = injected.Status
	}
	mayPass := status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	return refusal.Problem{
		Title: cmp.Or(http.StatusText(status), "Server Error"), Status: status, Detail: e.Detail,
		Code: string(e.Code), Reason: string(e.Reason), Errors: e.Fields,
		Retryable: mayPass || e.Reason == refusal.ResourceBusy,
	}
}

func classify(err error) *refusal.Error {
	if e, ok := errors.AsType[*refusal.Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*etag.Error](err); ok {
		for code, status := range statuses {
			if status == e.Status {
				return &refusal.Error{Code: code, Detail: e.Detail}
			}
		}
	}
	e := &refusal.Error{Code: refusal.Unavailable}
	switch {
	case errors.Is(err, refusal.ErrNoSandbox):
		e.Code = refusal.Unauthenticated
		e.Detail = "The credential belongs to no sandbox. Its sandbox may have been deleted."
	case errors.Is(err, refusal.ErrReset):
		e.Detail = "The sandbox was reset while this request was under way, so it had no effect."
	case errors.Is(err, refusal.ErrFull):
		e.Detail = "No new write is taken: " + err.Error() + ". Reset a sandbox, raise the limit, or use --db."
	case errors.Is(err, refusal.ErrStorage):
		e.Detail = "The database failed, and a write may or may not have taken effect. The server's log has the cause."
	default:
		e.Code = refusal.Internal
		e.Detail = "The server failed. Its log has the cause, under this request's id."
	}
	return e
}

// Write answers with an error.
func Write(w http.ResponseWriter, err error) { Send(w, From(err)) }

// Send answers with a problem, which takes its request_id from the response's X-Request-Id.
func Send(w http.ResponseWriter, p refusal.Problem) {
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
	_, refused := errors.AsType[*refusal.Error](err)
	return errors.Is(err, refusal.ErrStorage) || !refused && classify(err).Code == refusal.Internal
}
