package idempotency

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// Metered returns the dialect of GREM, an API that charges for each call.
//
// The key is the Idempotency-Key header of a POST, is private to the request's path, and lives for 24
// hours. Requests are not compared: whatever is sent under a key gets its first success. A failure frees
// the key, except a 502, which says that a provider timed out and may have done the work: that blocks
// the key for 15 minutes. Refusals are application/problem+json with their code in the title.
func Metered() Dialect {
	return Dialect{
		Name:          "metered",
		Methods:       []string{http.MethodPost},
		Key:           HeaderKey(keyHeader),
		KeyName:       keyHeader,
		Narrow:        func(r *http.Request) string { return r.Method + " " + strings.TrimSuffix(r.URL.Path, "/") },
		Ending:        meteredEnding,
		ReplayHeaders: []string{"Location", "Preference-Applied"},
		Refuse:        meteredRefuse,
		OwnerDied:     15 * time.Minute,
		Keep:          24 * time.Hour,
		AfterExpiry:   RunAsNew,
	}
}

func meteredEnding(answer *Response) Ending {
	switch {
	case answer.Status < http.StatusMultipleChoices:
		return Complete
	case answer.Status == http.StatusBadGateway:
		return Hold
	}
	return Release
}

func meteredRefuse(w http.ResponseWriter, _ *http.Request, why *Refusal) {
	p := struct {
		Title  string `json:"title"`
		Status int    `json:"status"`
		Detail string `json:"detail"`
	}{"bad_request", why.status(), why.Error()}
	switch why.Outcome {
	case InFlight, Mismatch, Expired:
		p.Title = "idempotency_conflict"
		p.Status = http.StatusConflict
	case TooLarge:
		p.Title = "payload_too_large"
	case Unavailable, Unknown:
		p.Title = "unavailable"
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}
