package journal

import (
	"slices"
	"strings"
	"unsafe"
)

// This file makes the memory that an entry keeps alive the memory that the budget counts.

// A stored entry is the journal's copy. The journal's lock guards it.
type stored struct {
	Entry
	size int // the memory that it keeps alive
}

func (s *stored) set(e *Entry) {
	s.Entry = *e
	textSize := s.textSize()
	if !e.Working { // until then the request itself keeps all that in memory
		s.detach(textSize)
	}
	s.size = textSize + s.sizeBesideText()
}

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

// detach gives the entry slices of its own, and one buffer for its strings. A string that was cut from a body or a URL
// would keep all of that in memory.
func (e *Entry) detach(textSize int) {
	e.Effects = slices.Clone(e.Effects)
	e.Changed = slices.Clone(e.Changed)
	e.JobIDs = slices.Clone(e.JobIDs)
	e.Violations = slices.Clone(e.Violations)
	e.Request.Headers = slices.Clone(e.Request.Headers)
	e.Response.Headers = slices.Clone(e.Response.Headers)

	var buffer strings.Builder
	buffer.Grow(textSize)
	e.eachText(func(text *string) {
		if *text != "" {
			start := buffer.Len()
			buffer.WriteString(*text)
			*text = buffer.String()[start:]
		}
	})
}

func (e *Entry) sizeBesideText() int {
	n := int(unsafe.Sizeof(stored{}))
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
