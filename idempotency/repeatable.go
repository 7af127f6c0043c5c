package idempotency

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	requestIDHeader = "Repeatability-Request-ID"
	firstSentHeader = "Repeatability-First-Sent"
)

// Repeatable returns the dialect of OASIS Repeatable Requests 1.0, with the statuses, the window and the
// error shape of Azure Communication Services.
//
// The key is the GUID in Repeatability-Request-ID of a POST, PUT, PATCH or DELETE, and lives for five
// minutes from Repeatability-First-Sent. Any response below 500 is replayed, with its Location and
// Operation-Location. Each response to a request with either header has a Repeatability-Result, and
// "rejected" promises that the handler did not run for it.
func Repeatable() Dialect {
	return Dialect{
		Name:    "repeatable",
		Methods: []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		Key:     repeatableKey(HeaderKey(requestIDHeader)),
		KeyName: requestIDHeader,
		Fingerprint: func(r *http.Request, body []byte) string {
			return Fingerprint(r, body) + " " + r.Header.Get(firstSentHeader)
		},
		Ending: func(answer *Response) Ending {
			if answer.Status >= http.StatusInternalServerError {
				return Release
			}
			return Complete
		},
		ReplayHeaders: []string{"Location", "Operation-Location", "X-Ms-Error-Code"},
		Annotate:      repeatableResult,
		Refuse:        repeatableRefuse,
		OwnerDied:     5 * time.Minute,
		Keep:          5 * time.Minute,
		AfterExpiry:   RejectExpired,
		Forget:        time.Hour, // so that a late retry cannot get in by moving its date
	}
}

func repeatableKey(requestID func(*http.Request, []byte) (Key, error)) func(*http.Request, []byte) (Key, error) {
	return func(r *http.Request, body []byte) (Key, error) {
		id, err := requestID(r, body)
		dates := r.Header.Values(firstSentHeader)
		switch {
		case err != nil:
			return Key{}, err
		case id.Value == "" && len(dates) == 0:
			return Key{}, nil
		case id.Value == "" || len(dates) != 1:
			return Key{}, fmt.Errorf("send one %s header and one %s header, or neither", requestIDHeader, firstSentHeader)
		}
		if err := CheckUUID(id.Value); err != nil {
			return Key{}, fmt.Errorf("the %s header %w", requestIDHeader, err)
		}
		// Parsing alone lets a wrong weekday, another letter case and fractions of a second through.
		firstSent, err := time.Parse(http.TimeFormat, dates[0])
		if err != nil || firstSent.Format(http.TimeFormat) != dates[0] {
			return Key{}, fmt.Errorf("the %s header must be an IMF-fixdate (RFC 9110 §5.6.7), such as Sun, 06 Nov 1994 08:49:37 GMT", firstSentHeader)
		}
		if firstSent.IsZero() {
			firstSent = firstSent.Add(time.Second) // year 1 is a date, and the zero time would mean none
		}
		return Key{Value: strings.ToLower(id.Value), FirstSent: firstSent}, nil
	}
}

func repeatableResult(r *http.Request, answer *Response, outcome Outcome) {
	if r.Header.Values(requestIDHeader) == nil && r.Header.Values(firstSentHeader) == nil {
		return
	}
	switch outcome {
	case Executed, Replayed, InFlight, Unknown:
		answer.Header.Set("Repeatability-Result", "accepted")
	default:
		answer.Header.Set("Repeatability-Result", "rejected")
	}
}

func repeatableRefuse(w http.ResponseWriter, _ *http.Request, why *Refusal) {
	type detail struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	}
	status := why.status()
	e := detail{Code: "BadRequest", Message: why.Error()}
	switch why.Outcome {
	case KeyInvalid, KeyFormat:
		e.Code = "InvalidRepeatabilityHeaders"
	case KeyMissing:
		e = detail{"InvalidRepeatabilityHeaders", "This operation needs the headers " + requestIDHeader + " and " + firstSentHeader + "."}
	case Mismatch:
		e = detail{"RepeatabilityRequestMismatch", "This " + requestIDHeader + " was used for a different request, or with another " +
			firstSentHeader + ". Repeat the first request and both headers unchanged, or use a new id for a new request."}
	case InFlight:
		e = detail{"RepeatabilityRequestInProgress",
			"The request with this " + requestIDHeader + " is still in progress. Wait, then repeat it with the same headers."}
	case Expired:
		status = http.StatusPreconditionFailed
		e = detail{"RepeatabilityFirstSentOutsideWindow",
			"The " + firstSentHeader + " header was not in the " + why.window() + " window. If this is a first attempt, check the client's " +
				"clock. If it is a late retry, find out whether the first attempt took effect before you start again with a new id."}
	case TooLarge:
		e.Code = "RequestEntityTooLarge"
	case Unavailable, Unknown:
		e.Code = "ServiceUnavailable"
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Ms-Error-Code", e.Code)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]detail{"error": e})
}

// window is the dialect's Keep in words, such as "5 minute".
func (r *Refusal) window() string {
	if r.dialect == nil {
		return "allowed"
	}
	return fmt.Sprintf("%.4g minute", r.dialect.Keep.Minutes())
}
