package idempotency

import (
	"encoding/json"
	"net/http"
	"time"
)

// IETF returns the dialect of draft-ietf-httpapi-idempotency-key-header.
//
// A POST or PATCH without the Idempotency-Key header is 400, one whose key is still running 409, and one
// with another payload 422, each as application/problem+json whose type links to the draft. Every response
// is replayed, success or error. Clear Required on a route where the key is optional.
//
// The draft leaves the rest to the server: here a key lives for 24 hours, a dead owner blocks it for 2
// minutes, and a replay has the headers that name or describe the result, such as Location and ETag.
func IETF() Dialect {
	return Dialect{
		Name:          "ietf",
		Methods:       []string{http.MethodPost, http.MethodPatch},
		Key:           HeaderKey(keyHeader),
		KeyName:       keyHeader,
		Required:      true,
		Fingerprint:   Fingerprint,
		Ending:        func(*Response) Ending { return Complete },
		ReplayHeaders: []string{"Location", "Content-Location", "Content-Language", "ETag", "Last-Modified"},
		Refuse:        ietfRefuse,
		OwnerDied:     2 * time.Minute,
		Keep:          24 * time.Hour,
		AfterExpiry:   RunAsNew,
	}
}

const ietfDraft = "https://datatracker.ietf.org/doc/draft-ietf-httpapi-idempotency-key-header/"

// An ietfProblem is an RFC 9457 document. Without a type, its title is the status's (§4.2.1).
type ietfProblem struct {
	Type   string `json:"type,omitempty"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func ietfRefuse(w http.ResponseWriter, _ *http.Request, why *Refusal) {
	p := ietfProblem{Title: http.StatusText(why.status()), Status: why.status(), Detail: why.Error()}
	switch why.Outcome {
	case KeyMissing:
		p.Type = ietfDraft + "#key-missing"
		p.Title = why.keyName() + " is missing"
	case InFlight:
		p.Type = ietfDraft + "#key-in-flight"
		p.Title = why.keyName() + " is in use"
	case Mismatch:
		p.Type = ietfDraft + "#key-reused"
		p.Title = why.keyName() + " is already used"
		p.Status = http.StatusUnprocessableEntity
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}
