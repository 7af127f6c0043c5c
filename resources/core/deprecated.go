package core

import (
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/store"
)

// This file keeps released names that have moved.

// Error is [refusal.Error].
//
// Deprecated: the server uses its internal package refusal.
type Error = refusal.Error

// Code is [refusal.Code].
//
// Deprecated: the server uses its internal package refusal.
type Code = refusal.Code

// Reason is [refusal.Reason].
//
// Deprecated: the server uses its internal package refusal.
type Reason = refusal.Reason

// The codes and reasons of an [Error].
//
// Deprecated: the server uses its internal package refusal.
const (
	BadRequest           = refusal.BadRequest
	Unauthenticated      = refusal.Unauthenticated
	Forbidden            = refusal.Forbidden
	NotFound             = refusal.NotFound
	MethodNotAllowed     = refusal.MethodNotAllowed
	Conflict             = refusal.Conflict
	PreconditionFailed   = refusal.PreconditionFailed
	PreconditionRequired = refusal.PreconditionRequired
	PayloadTooLarge      = refusal.PayloadTooLarge
	UnsupportedMediaType = refusal.UnsupportedMediaType
	ValidationFailed     = refusal.ValidationFailed
	RateLimited          = refusal.RateLimited
	Internal             = refusal.Internal
	Unavailable          = refusal.Unavailable
	ResourceBusy         = refusal.ResourceBusy
	InvalidState         = refusal.InvalidState
	InUse                = refusal.InUse
	AlreadyExists        = refusal.AlreadyExists
	QuotaExceeded        = refusal.QuotaExceeded
)

// Invalid is [refusal.Invalid].
//
// Deprecated: the server uses its internal package refusal.
func Invalid(fields ...refusal.FieldError) error { return refusal.Invalid(fields...) }

// Invalidf is [refusal.Invalidf].
//
// Deprecated: the server uses its internal package refusal.
func Invalidf(field, format string, args ...any) error {
	return refusal.Invalidf(field, format, args...)
}

// Sentence is [refusal.Sentence].
//
// Deprecated: the server uses its internal package refusal.
func Sentence(text string) string { return refusal.Sentence(text) }

// Gather is [refusal.Gather].
//
// Deprecated: the server uses its internal package refusal.
func Gather(results ...error) error { return refusal.Gather(results...) }

// Excerpt is [refusal.Excerpt].
//
// Deprecated: the server uses its internal package refusal.
func Excerpt(s string) string { return refusal.Excerpt(s) }

// Apart is [Tx.Substep].
//
// Deprecated: use Substep.
func (tx *Tx) Apart(fn func(*Tx) error) error { return tx.Substep(fn) }

// Rest narrows a query on a table with a seq column to the rows that the page may still take.
//
// Deprecated: the server uses [Page.Window].
func (p *Page[T]) Rest(query *gorm.DB) *gorm.DB {
	query = query.Limit(p.Window().Limit)
	if p.falling {
		return query.Where("seq < ?", p.last).Order("seq DESC")
	}
	return query.Where("seq > ?", p.last).Order("seq")
}

// Fill adds the rows of a query on a table with seq and document columns.
//
// Deprecated: the server uses [Page.Take].
func (p *Page[T]) Fill(query *gorm.DB) error {
	var rows []store.Document
	err := p.Rest(query).Select("seq, document AS json").Find(&rows).Error
	return p.Take(rows, err)
}
