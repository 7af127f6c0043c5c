// Package outbox keeps what a sandbox has sent, whichever API sent it. It may import core.
package outbox

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// capacity is how many messages a sandbox keeps.
const capacity = 1000

// A Type is how a message travels.
type Type string

// The types of message.
const (
	Email   Type = "email"
	Webhook Type = "webhook"
)

// A Delivery is how far a message has come.
type Delivery string

// Only a webhook to an allowed host leaves the server. Every other message stays Captured.
const (
	Captured  Delivery = "captured"
	Pending   Delivery = "pending"
	Delivered Delivery = "delivered"
	Failed    Delivery = "failed"
)

// A Message is a mail or a webhook. Its JSON form is both what is stored and what the admin API shows.
type Message struct {
	ID   string `json:"id"`
	Type Type   `json:"type"`
	// Operation is the call that sent it, such as sendEmail.
	Operation string `json:"operation"`
	// ChannelID and SecretVersion are set if a notification channel sent it.
	ChannelID     string `json:"channel_id,omitempty"`
	SecretVersion int    `json:"secret_version,omitzero"`

	From string `json:"from,omitempty"`
	// To holds a mail's addresses, or a webhook's one URL.
	To      []string `json:"to"`
	CC      []string `json:"cc,omitempty"`
	BCC     []string `json:"bcc,omitempty"`
	ReplyTo []string `json:"reply_to,omitempty"`
	Subject string   `json:"subject,omitempty"`
	// Text is a mail's plain text, or a webhook's payload.
	Text        string            `json:"text,omitempty"`
	HTML        string            `json:"html,omitempty"`
	Headers     map[string]string `json:"headers,omitempty"`
	Attachments []Attachment      `json:"attachments,omitempty"`
	CreatedAt   time.Time         `json:"created_at"`

	Delivery Delivery `json:"delivery"`
	// Attempts counts the tries to deliver it, and Error says why the last one failed.
	Attempts int    `json:"attempts,omitzero"`
	Error    string `json:"error,omitempty"`
}

// An Attachment describes a file of a mail. Its content is not kept.
type Attachment struct {
	Name        string `json:"name"`
	ContentType string `json:"content_type"`
	Size        int    `json:"size"`
}

// Add stores a message and records a [core.Sent] effect. It fills in Operation and CreatedAt, and ID and
// Delivery if they are empty. The oldest message past the capacity goes, once it is no longer pending.
func Add(tx *core.Tx, m *Message) error {
	m.Operation = tx.Request.Operation
	m.CreatedAt = tx.Now
	if m.ID == "" {
		m.ID = uuid.NewString()
	}
	m.Delivery = cmp.Or(m.Delivery, Captured)
	document, err := json.Marshal(m, json.Deterministic(true))
	if err != nil {
		return err
	}
	tx.Record(core.Sent, "message", m.ID)
	return tx.Store.AddMessage(store.Message{DeliverAt: m.dueAfter(0), Document: document}, capacity)
}
