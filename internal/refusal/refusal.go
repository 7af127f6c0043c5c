// Package refusal is the error that tells a caller what to change. Each API renders it in its own shape. It
// imports nothing of this module, so any layer may return one.
package refusal

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// An Error is a refusal that the caller can act on.
type Error struct {
	Code Code
	// Reason says which conflict it is.
	Reason Reason
	// Detail says what to change.
	Detail string
	Fields []FieldError
}

func (e *Error) Error() string { return e.Detail }

// A Code is a class of [Error].
type Code string

// The codes of the cloud API.
const (
	BadRequest           Code = "BAD_REQUEST"
	Unauthenticated      Code = "UNAUTHENTICATED"
	Forbidden            Code = "FORBIDDEN"
	NotFound             Code = "NOT_FOUND"
	MethodNotAllowed     Code = "METHOD_NOT_ALLOWED"
	Conflict             Code = "CONFLICT"
	PreconditionFailed   Code = "PRECONDITION_FAILED"
	PreconditionRequired Code = "PRECONDITION_REQUIRED"
	PayloadTooLarge      Code = "PAYLOAD_TOO_LARGE"
	UnsupportedMediaType Code = "UNSUPPORTED_MEDIA_TYPE"
	ValidationFailed     Code = "VALIDATION_FAILED"
	RateLimited          Code = "RATE_LIMITED"
	Internal             Code = "INTERNAL"
	Unavailable          Code = "UNAVAILABLE"
)

// A Reason is a kind of [Conflict].
type Reason string

// Only ResourceBusy passes by itself, and is worth a retry.
const (
	ResourceBusy  Reason = "resource_busy"
	InvalidState  Reason = "invalid_state"
	InUse         Reason = "in_use"
	AlreadyExists Reason = "already_exists"
	QuotaExceeded Reason = "quota_exceeded"
)

// Errorf returns an [*Error] with this code.
func (c Code) Errorf(format string, args ...any) error {
	return &Error{Code: c, Detail: fmt.Sprintf(format, args...)}
}

// Matches reports whether err is an [*Error] with this code.
func (c Code) Matches(err error) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Code == c
}

// Errorf returns a [Conflict] with this reason.
func (r Reason) Errorf(format string, args ...any) error {
	return &Error{Code: Conflict, Reason: r, Detail: fmt.Sprintf(format, args...)}
}

// Fields collects what is wrong with a request, for [Invalid].
type Fields []FieldError

// Add notes one wrong field.
func (f *Fields) Add(field, format string, args ...any) {
	*f = append(*f, FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Invalid returns a [ValidationFailed] for the fields, or nil if there are none.
func Invalid(fields ...FieldError) error {
	if len(fields) == 0 {
		return nil
	}
	parts := make([]string, len(fields))
	for i, f := range fields {
		parts[i] = f.Field + ": " + f.Message
	}
	return &Error{Code: ValidationFailed, Detail: Sentence(strings.Join(parts, "; ")), Fields: fields}
}

// Sentence gives text a full stop, unless it ends in a question.
func Sentence(text string) string {
	if strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// Invalidf is [Invalid] for one field.
func Invalidf(field, format string, args ...any) error {
	return Invalid(FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Gather makes one error of several checks: all their wrong fields at once, or else the first error.
func Gather(results ...error) error {
	var (
		fields []FieldError
		other  error
	)
	for _, err := range results {
		refusal, ok := errors.AsType[*Error](err)
		if err != nil && !ok {
			return err
		}
		if ok {
			fields = append(fields, refusal.Fields...)
			other = cmp.Or(other, err)
		}
	}
	return cmp.Or(Invalid(fields...), other)
}

// Excerpt shortens a caller's text for quoting in a message.
func Excerpt(s string) string {
	short := fmt.Sprintf("%.80s", s)
	if short != s {
		return short + "…"
	}
	return s
}
