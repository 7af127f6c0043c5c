package console

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
)

const maxForm = 16 << 10

// A form is a posted one. It keeps the first field that could not be read.
type form struct {
	url.Values
	err error
}

func readForm(w http.ResponseWriter, r *http.Request) (*form, error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refusal.PayloadTooLarge.Errorf("A form may have at most 16 KiB.")
	}
	if err != nil {
		return nil, refusal.BadRequest.Errorf("The form could not be read: it must be URL-encoded.")
	}
	return &form{Values: r.PostForm}, nil
}

func (f *form) text(name string) string { return strings.TrimSpace(f.Get(name)) }

// number returns nil for a field that is left empty.
func (f *form) number(name string, least int) *int {
	if f.text(name) == "" {
		return nil
	}
	n, err := strconv.ParseInt(f.text(name), 10, 32)
	if f.err == nil && (err != nil || int(n) < least) {
		f.err = refusal.Invalidf(name, "must be a whole number from %d to 2,147,483,647", least)
	}
	return new(int(n))
}

// numberOrZero is for a field whose zero means its default.
func (f *form) numberOrZero(name string, least int) int {
	n := f.number(name, least)
	if n == nil {
		return 0
	}
	return *n
}
