package azure

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/table"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/communication"
)

const operationIDHeader = "Operation-Id"

type sendResult struct {
	ID     string       `json:"id"`
	Status string       `json:"status"`
	Error  *errorDetail `json:"error,omitzero"`
}

// operationID is empty if the caller chose none.
func operationID(r *http.Request) (string, error) {
	key, err := idempotency.HeaderKey(operationIDHeader)(r, nil)
	if err == nil && key.Value != "" {
		err = idempotency.CheckUUID(key.Value)
	}
	if err != nil {
		return "", refusal.Invalidf(operationIDHeader, "%v", err)
	}
	return strings.ToLower(key.Value), nil
}

// noteOperationID has the journal count Operation-Id as a key, beside any that the dialect finds.
func noteOperationID(c *pipeline.Call) error {
	id, err := operationID(c.Request)
	e := &c.Entry
	switch {
	case id != "" || err != nil:
		e.Key = id
		e.KeyName = operationIDHeader
		e.KeyInvalid = err != nil
	case !asksRepeatability(c.Request):
		e.KeyName = operationIDHeader + " or " + requestIDHeader // either would do
	}
	return nil
}

func sendEmail(r *table.Request) (table.Reply, error) {
	id, err := operationID(r.Request)
	if err != nil {
		return table.Reply{}, err
	}
	send, err := sendOnce(r, id)
	if err != nil {
		return table.Reply{}, err
	}
	r.Header.Set("Operation-Location", link(r, "/emails/operations/"+send.OperationID, url.Values{}))
	setRetryAfter(r)
	return table.Reply{
		Status: http.StatusAccepted, Body: sendResult{ID: send.OperationID, Status: communication.Running},
	}, nil
}

func sendOnce(r *table.Request, id string) (*communication.Send, error) {
	sum := sha256.Sum256(r.Body) // which is in canonical form
	digest := hex.EncodeToString(sum[:])
	earlier, err := communication.FindSend(r.Tx, id)
	switch {
	case err != nil:
		return nil, err
	case earlier != nil && earlier.Digest == digest:
		r.Entry.Outcome = journal.Replayed
		return earlier, nil
	case earlier != nil:
		r.Entry.Outcome = journal.Mismatch
		return nil, refusal.BadRequest.Errorf(
			"The %s %s was used for a different mail. Send the first mail unchanged, or use a new id.",
			operationIDHeader, id)
	}
	var mail communication.Mail
	if err := r.Decode(&mail); err != nil {
		return nil, err
	}
	return communication.SendMail(r.Tx, id, digest, &mail)
}

func getSendResult(r *table.Request) (table.Reply, error) {
	send, err := communication.FindSend(r.Tx, strings.ToLower(r.Param("id")))
	if err != nil {
		return table.Reply{}, err
	}
	if send == nil {
		return table.Reply{}, refusal.NotFound.Errorf(
			"There is no email operation with the id %q.", refusal.Excerpt(r.Param("id")))
	}
	result := sendResult{ID: send.OperationID, Status: send.Status}
	if send.Failure != nil {
		result.Error = &errorDetail{Code: send.Failure.Code, Message: send.Failure.Message}
	}
	if send.Status == communication.Running {
		r.Header.Set("Retry-After", "1")
	}
	return table.Reply{Status: http.StatusOK, Body: result}, nil
}

// setRetryAfter never asks for more than a second, since a test may move the clock at any moment.
func setRetryAfter(r *table.Request) {
	r.Header.Set("Retry-After", "1")
	if r.Tx.Sandbox.OperationDelay == 0 {
		r.Header.Set("Retry-After", "0")
	}
}
