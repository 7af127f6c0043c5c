package journal

import (
	"slices"
	"strings"
	"unsafe"
)

// This file makes the memory that an entry keeps alive the memory that the budget counts.

// eachText visits every string that is the entry's own.
func (e *Entry) eachText(visit func(*string)) {
	for _, text := range [...]*string{
		&e.RequestID, &e.Principal, &e.Method, &e.Path, &e.Query, &e.Target, &e.Collection, &e.Fingerprint,
		&e.Key, &e.KeyName, &e.KeyScope, &e.FirstSent, &e.IfMatch, &e.SecondKey, &e.SecondKeyName, &e.UndeclaredKey,
		&e.JobID, &e.Handle, &e.ReturnedID, &e.ReturnedIDAt, &e.UpstreamFailure, &e.Fault, &e.FaultID,
	} {
		visit(text)
	}
	for i := range e.Effects {
		visit(&e.Effects[i].Noun)
		visit(&e.Effects[i].ID)
		visit(&e.Effects[i].Scope)
	}
	for _, ids := range [...][]string{e.Changed, e.JobIDs} {
		for i := range ids {
			visit(&ids[i])
		}
	}
	for i := range e.Violations {
		visit(&e.Violations[i].Message)
	}
	for _, headers := range [...][]Header{e.Request.Headers, e.Response.Headers} {
		for i := range headers {
			visit(&headers[i].Name)
			visit(&headers[i].Value)
		}
	}
}

func (e *Entry) textSize() (n int) {
	e.eachText(func(text *string) { n += len(*text) })
	return n
}

// detached returns a copy whose strings share one buffer of their own. A string that was cut from a body or a URL
// would keep all of that in memory.
func (e *Entry) detached() *Entry {
	own := *e
	own.Effects = slices.Clone(e.Effects)
	own.Changed = slices.Clone(e.Changed)
	own.JobIDs = slices.Clone(e.JobIDs)
	own.Violations = slices.Clone(e.Violations)
	own.Request.Headers = slices.Clone(e.Request.Headers)
	own.Response.Headers = slices.Clone(e.Response.Headers)

	var buffer strings.Builder
	buffer.Grow(own.textSize())
	own.eachText(func(text *string) {
		if *text != "" {
			start := buffer.Len()
			buffer.WriteString(*text)
			*text = buffer.String()[start:]
		}
	})
	return &own
}

// size is the memory that a detached entry keeps alive.
func (e *Entry) size() int {
	n := int(unsafe.Sizeof(*e)) + e.textSize()
	n += cap(e.Request.Body) + cap(e.Response.Body)
	n += sizeOfItems(e.Request.Headers) + sizeOfItems(e.Response.Headers)
	n += sizeOfItems(e.Effects) + sizeOfItems(e.Violations) + sizeOfItems(e.Changed) + sizeOfItems(e.JobIDs)
	if e.Operation != nil && e.Operation.Proxied { // it may have been made for this request alone
		n += int(unsafe.Sizeof(*e.Operation)) + len(e.Operation.ID) + len(e.Operation.KeyName)
	}
	return n
}

func sizeOfItems[T any](items []T) int {
	var item T
	return cap(items) * int(unsafe.Sizeof(item))
}
