package metered

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

const (
	maxData   = 64 << 10
	maxLeadID = 255
)

// A Record is a JSON object that a caller has filed, free of charge.
type Record struct {
	api.Resource
	Labels
	Data jsontext.Value `json:"data"`
}

// Labels are what some kinds of [Record] have besides their data.
type Labels struct {
	Kind            string `json:"kind,omitzero"`
	LeadID          string `json:"leadId,omitzero"`
	ClientMessageID string `json:"clientMessageId,omitzero"`
}

// The kinds of record. A lead's events are listed under its id, which need not be one of Leads.
var (
	Objects    = &core.Kind[Record]{Type: "object", Check: checkSize}
	Leads      = &core.Kind[Record]{Type: "lead", Check: checkSize}
	LeadEvents = &core.Kind[Record]{
		Type: "lead_event", Check: checkSize, Parent: func(r *Record) string { return r.LeadID },
	}
	Uploads      = &core.Kind[Record]{Type: "upload"}
	ChatMessages = &core.Kind[Record]{
		Type: "chat_message", Check: checkSize, Claim: func(r *Record) string { return messageClaim(r.ClientMessageID) },
	}
)

func checkSize(_ *core.Tx, r *Record) error {
	if len(r.Data) > maxData {
		return refusal.PayloadTooLarge.Errorf("The object has %d bytes, and the limit on one that is stored is 64 KiB.",
			len(r.Data))
	}
	return nil
}

// CheckLeadID refuses an id under which no events can be listed.
func CheckLeadID(id string) error {
	if id == "" || len(id) > maxLeadID || !store.IsText(id) {
		return refusal.NotFound.Errorf("There is no lead %q: an id is text of 1 to %d bytes.",
			refusal.Excerpt(id), maxLeadID)
	}
	return nil
}

func messageClaim(clientMessageID string) string {
	if clientMessageID == "" {
		return ""
	}
	return fmt.Sprintf("the clientMessageId %q", clientMessageID)
}

// FindChatMessage returns the message that has this clientMessageId, or nil.
func FindChatMessage(tx *core.Tx, clientMessageID string) (*Record, error) {
	_, id, err := tx.Claimant(messageClaim(clientMessageID))
	if id == "" {
		return nil, err
	}
	return ChatMessages.Get(tx, id)
}
