package idempotency

import (
	"encoding/json"
	"mime"
	"net/http"
	"net/url"
	"time"
	"unicode/utf8"
)

// Stripe returns a dialect in the style of Stripe's API v1.
//
// A POST may carry an Idempotency-Key of up to 255 characters, which lives for 24 hours. Once the handler
// has begun, its status and body are stored, a 500 too, and a replay has Idempotent-Replayed: true. A key
// that is still running is 409, and one with other parameters 400. The order of a form's fields does not
// count. Stripe stores nothing for parameters that fail validation: do that in front of the layer, or
// call [End] with [Release].
//
// Stripe does not say how long a dead owner blocks a key. Here it is 2 minutes.
func Stripe() Dialect {
	return Dialect{
		Name:        "stripe",
		Methods:     []string{http.MethodPost},
		Key:         headerKey(keyHeader, "characters", utf8.RuneCountInString),
		KeyName:     keyHeader,
		Fingerprint: stripeFingerprint,
		Ending:      func(*Response) Ending { return Complete },
		Annotate:    stripeAnnotate,
		Refuse:      stripeRefuse,
		OwnerDied:   2 * time.Minute,
		Keep:        24 * time.Hour,
		AfterExpiry: RunAsNew,
	}
}

func stripeFingerprint(r *http.Request, body []byte) string {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType == "application/x-www-form-urlencoded" {
		if form, err := url.ParseQuery(string(body)); err == nil {
			body = []byte(form.Encode())
		}
	}
	return Fingerprint(r, body)
}

func stripeAnnotate(_ *http.Request, answer *Response, outcome Outcome) {
	if outcome == Replayed {
		answer.Header.Set("Idempotent-Replayed", "true")
	}
}

type stripeError struct {
	Type    string `json:"type"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
}

func stripeRefuse(w http.ResponseWriter, _ *http.Request, why *Refusal) {
	e := stripeError{Type: "invalid_request_error", Message: why.Error()}
	switch why.Outcome {
	case InFlight:
		e.Code = "idempotency_key_in_use"
	case Mismatch:
		e.Type = "idempotency_error"
	case Unavailable, Unknown:
		e.Type = "api_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(why.status())
	_ = json.NewEncoder(w).Encode(map[string]stripeError{"error": e})
}
