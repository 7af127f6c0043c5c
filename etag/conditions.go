package etag

import (
	"net/http"
	"slices"
)

// Conditions are a request's If-Match and If-None-Match.
type Conditions struct {
	// Required makes [Conditions.Check] refuse a request without If-Match, if the resource exists.
	Required bool

	match, noneMatch list
	read             bool
}

// An Error is a precondition's response in place of the request's own.
type Error struct {
	// Status is 304, 400, 412 or 428. A 304 is sent with the ETag and no body.
	Status int
	// Detail tells the client what to change.
	Detail string
}

func (e *Error) Error() string { return e.Detail }

// Parse reads a request's conditions. A malformed header is an [*Error] with status 400.
func Parse(r *http.Request) (Conditions, error) {
	match, err := parseList("If-Match", r.Header.Values("If-Match"))
	if err != nil {
		return Conditions{}, &Error{http.StatusBadRequest, err.Error()}
	}
	noneMatch, err := parseList("If-None-Match", r.Header.Values("If-None-Match"))
	if err != nil {
		return Conditions{}, &Error{http.StatusBadRequest, err.Error()}
	}
	return Conditions{
		match: match, noneMatch: noneMatch, read: r.Method == http.MethodGet || r.Method == http.MethodHead,
	}, nil
}

// Check holds the conditions against the resource's current tag, in the order of RFC 9110 §13.2.2. It
// returns nil if the request may go on, and otherwise an [*Error].
//
// Answer 404 for a missing resource without calling Check. Where the request would create the
// resource, pass the empty Tag.
func (c Conditions) Check(current Tag) error {
	switch {
	case c.match == nil && c.Required && current != "":
		return &Error{http.StatusPreconditionRequired,
			"This update needs an If-Match header. Read the resource, and send its ETag in If-Match."}
	case slices.ContainsFunc(c.match, Tag.weak) && !c.match.matches(current, true):
		return &Error{http.StatusPreconditionFailed,
			"If-Match has a weak tag (W/), which can never match. " +
				"Read the resource, and send its strong ETag exactly as it came."}
	case c.match != nil && !c.match.matches(current, true):
		return &Error{http.StatusPreconditionFailed,
			"If-Match does not hold the resource's current strong ETag. " +
				"Read the resource again: if your change is still needed, send it with the new ETag."}
	case !c.noneMatch.matches(current, false):
		return nil
	case c.read:
		return &Error{http.StatusNotModified, "The resource has not changed."}
	}
	return &Error{http.StatusPreconditionFailed, "If-None-Match matches the resource. Leave the header out to write to it."}
}
