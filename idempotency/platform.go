package idempotency

import (
	"encoding/json"
	"net/http"
	"time"
)

// Platform returns the dialect of Onceplane's cloud API.
//
// The key is the Idempotency-Key header of a POST, PUT, PATCH or DELETE, and lives for 24 hours. A
// replay has the first response's status and body and none of its headers but the content's type and
// encoding. A response that a client is meant to retry, or to mend and resend, is not stored. Refusals
// are application/problem+json, and repeat the response's X-Request-Id if it has one.
//
// Requests are compared by [Fingerprint], query included, since a write of your own may take one. The cloud
// API has no such write, and leaves the query out.
func Platform() Dialect {
	return Dialect{
		Name:        "platform",
		Methods:     []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		Key:         HeaderKey(keyHeader),
		KeyName:     keyHeader,
		Fingerprint: Fingerprint,
		Ending:      platformEnding,
		Refuse:      platformRefuse,
		OwnerDied:   2 * time.Minute,
		Keep:        24 * time.Hour,
		AfterExpiry: RunAsNew,
		Forget:      7 * 24 * time.Hour,
	}
}

type platformProblem struct {
	Title     string          `json:"title"`
	Status    int             `json:"status"`
	Detail    string          `json:"detail"`
	Code      string          `json:"code"`
	Reason    string          `json:"reason,omitempty"`
	Retryable bool            `json:"retryable"`
	RequestID string          `json:"request_id,omitempty"`
	Errors    []platformField `json:"errors,omitempty"`
}

type platformField struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func platformEnding(answer *Response) Ending {
	switch answer.Status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusPreconditionFailed,
		http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusPreconditionRequired,
		http.StatusTooManyRequests:
		return Release
	case http.StatusConflict:
		// Storing a conflict that passes would trap a correct client for the key's whole life.
		var problem struct {
			Retryable bool `json:"retryable"`
		}
		if json.Unmarshal(answer.Body, &problem) == nil && problem.Retryable {
			return Release
		}
	}
	if answer.Status >= http.StatusInternalServerError {
		return Release
	}
	return Complete
}

func platformRefuse(w http.ResponseWriter, _ *http.Request, why *Refusal) {
	var p platformProblem
	switch why.Outcome {
	case InFlight:
		p = platformProblem{Status: http.StatusConflict, Code: "CONFLICT", Reason: "key_in_flight", Retryable: true}
	case Mismatch:
		p = platformProblem{Status: http.StatusConflict, Code: "CONFLICT", Reason: "key_mismatch"}
	case Expired:
		p = platformProblem{Status: http.StatusConflict, Code: "CONFLICT", Reason: "key_expired"}
	case KeyMissing:
		p = platformProblem{Status: http.StatusBadRequest, Code: "IDEMPOTENCY_KEY_REQUIRED"}
	case KeyFormat:
		p = platformProblem{Status: http.StatusUnprocessableEntity, Code: "VALIDATION_FAILED"}
		p.Errors = []platformField{{Field: why.keyName(), Message: why.Error()}}
	case TooLarge:
		p = platformProblem{Status: http.StatusRequestEntityTooLarge, Code: "PAYLOAD_TOO_LARGE"}
	case Unavailable, Unknown:
		p = platformProblem{Status: http.StatusServiceUnavailable, Code: "UNAVAILABLE", Retryable: true}
	default:
		p = platformProblem{Status: http.StatusBadRequest, Code: "BAD_REQUEST"}
	}
	p.Title = http.StatusText(p.Status)
	p.Detail = why.Error()
	p.RequestID = w.Header().Get("X-Request-Id")
	if why.Outcome == KeyFormat {
		p.Detail = why.keyName() + " " + p.Detail + "."
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}
