package notifications

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// An event is a webhook's payload, in the form that Standard Webhooks recommends.
type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      eventData `json:"data"`
}

type eventData struct {
	ChannelID string `json:"channel_id"`
	Code      string `json:"code,omitempty"`
}

// A notice is what to say, in either type of channel.
type notice struct {
	event, code   string
	subject, text string
}

// SendTest sends a message that says nothing else.
func SendTest(tx *core.Tx, id string, allowed AllowList) (*api.ChannelWithMessage, error) {
	return send(tx, id, allowed, notice{event: "channel.test", subject: "Test message", text: "This channel works."})
}

// SendVerification sends a new code.
func SendVerification(tx *core.Tx, id string, allowed AllowList) (*api.ChannelWithMessage, error) {
	code := fmt.Sprintf("%06d", rand.IntN(1_000_000))
	return send(tx, id, allowed, notice{
		event: "channel.verification", code: code, subject: "Verify this channel", text: "Your code is " + code + ".",
	})
}

func send(tx *core.Tx, id string, allowed AllowList, n notice) (*api.ChannelWithMessage, error) {
	c, err := Channels.Update(tx, id, func(c *api.Channel) error {
		c.MessagesSent++
		return nil
	})
	if err != nil {
		return nil, err
	}
	m := &outbox.Message{ID: uuid.NewString(), ChannelID: c.ID, To: []string{c.Target}}
	if c.Type == api.ChannelTypeEmail {
		m.Type = outbox.Email
		m.Subject = n.subject
		m.Text = n.text
	} else {
		payload, err := json.Marshal(event{Type: n.event, Timestamp: tx.Now, Data: eventData{ChannelID: c.ID, Code: n.code}})
		if err != nil {
			return nil, err
		}
		m.Type = outbox.Webhook
		m.Text = string(payload)
		m.SecretVersion = c.SecretVersion
		if allowed.Allows(c.Target) {
			m.Delivery = outbox.Pending
		}
		if err := Sign(tx.Sandbox, m); err != nil {
			return nil, err
		}
	}
	return &api.ChannelWithMessage{Channel: *c, MessageID: m.ID}, outbox.Add(tx, m)
}
