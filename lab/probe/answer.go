package probe

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/proxy"
)

// An answer is the upstream's response to one of a trial's requests.
type answer struct {
	*proxy.Answer
	to     request
	fields []field
	values map[string]string // by a dot and the path; "Location" has that header's path, and "" a body that has no fields
}

func newAnswer(to request, got *proxy.Answer) *answer {
	a := &answer{
		Answer: got,
		to:     to,
		fields: bodyFields(got.Header.Get("Content-Type"), got.Body),
		values: map[string]string{},
	}
	for _, f := range a.fields {
		a.values["."+f.Path] = f.Text
	}
	if len(a.fields) == 0 {
		a.values[""] = string(got.Body)
	}
	link, err := url.Parse(got.Header.Get("Location"))
	if err == nil && link.Path != "" {
		a.values["Location"] = link.Path
	}
	return a
}

// String is how a sentence goes on after "got".
func (a *answer) String() string {
	if a.Status == 0 {
		return "no response"
	}
	return fmt.Sprint(a.Status)
}

func (a *answer) is(statuses ...int) bool { return slices.Contains(statuses, a.Status) }

func (a *answer) accepted() bool {
	return a.Status >= http.StatusOK && a.Status < http.StatusMultipleChoices || a.is(http.StatusFound, http.StatusSeeOther)
}

// failed reports whether the server went wrong, as opposed to refusing.
func (a *answer) failed() bool { return a.Status == 0 || a.Status >= http.StatusInternalServerError }

// throttled reports whether the server turned the request away for now, whatever it was.
func (a *answer) throttled() bool {
	return a.is(http.StatusTooManyRequests, http.StatusServiceUnavailable)
}

// busy reports whether the status can mean that another request has the key.
func (a *answer) busy() bool {
	return a.throttled() || a.is(http.StatusConflict, http.StatusLocked, http.StatusTooEarly)
}

var aboutSignature = regexp.MustCompile(`(?i)nonce|signature|csrf|captcha|one.time|\botp\b`)

// unauthentic reports whether the request was refused before its key or its tag was looked at.
func (a *answer) unauthentic() bool {
	return a.is(http.StatusUnauthorized, http.StatusForbidden) ||
		!a.accepted() && !a.failed() && aboutSignature.Match(a.Body)
}

// ids returns the members that hold an id, by path.
func (a *answer) ids() map[string]string {
	all := map[string]string{}
	for _, f := range a.fields {
		if naming.IsID(f.Name) && f.Text != "" {
			all["."+f.Path] = f.Text
		}
	}
	return all
}

// placeOf returns the shortest path at which the body has the id, or "".
func (a *answer) placeOf(id string) string {
	ids := a.ids()
	maps.DeleteFunc(ids, func(_, text string) bool { return text != id })
	paths := slices.SortedFunc(maps.Keys(ids), func(p, q string) int { return cmp.Or(len(p)-len(q), strings.Compare(p, q)) })
	return cmp.Or(paths...)
}

// refersTo reports whether the response has the id, in its body or its Location.
func (a *answer) refersTo(id string) bool {
	isInLocation := slices.Contains(strings.Split(a.values["Location"], "/"), id)
	return id != "" && (a.ReturnedID == id || a.placeOf(id) != "" || isInLocation)
}

var tagName = regexp.MustCompile(`(?i)^_?(etag|version|rev|revision)$`)

// tag returns the entity tag in the header, or else one near the top of the body, written as the given one is.
// That of a 201 is of what was made, and not of what If-Match was about (RFC 9110 §15.3.2).
func (a *answer) tag(like string) string {
	if a.is(http.StatusCreated) {
		return ""
	}
	tag := a.Header.Get("ETag")
	if tag != "" || !a.accepted() {
		return tag
	}
	i := slices.IndexFunc(a.fields, func(f field) bool {
		return tagName.MatchString(f.Name) && strings.Count(f.Path, ".") <= 1+strings.Count(f.node.Name, ".")
	})
	if i < 0 {
		return ""
	}
	text := a.fields[i].Text
	prefix, _, quoted := strings.Cut(like, `"`)
	if quoted && !strings.Contains(text, `"`) {
		return prefix + `"` + text + `"`
	}
	return text
}
