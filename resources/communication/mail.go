package communication

import (
	"cmp"
	"fmt"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// A Mail is what a caller asks to have sent.
type Mail struct {
	SenderAddress string `json:"senderAddress"`
	Content       struct {
		Subject   string `json:"subject"`
		PlainText string `json:"plainText"`
		HTML      string `json:"html"`
	} `json:"content"`
	Recipients struct {
		To  []mailbox `json:"to"`
		CC  []mailbox `json:"cc"`
		BCC []mailbox `json:"bcc"`
	} `json:"recipients"`
	ReplyTo     []mailbox         `json:"replyTo"`
	Headers     map[string]string `json:"headers"`
	Attachments []struct {
		Name        string `json:"name"`
		ContentType string `json:"contentType"`
		Content     []byte `json:"contentInBase64"`
	} `json:"attachments"`
}

type mailbox struct {
	Address string `json:"address"`
}

// The statuses of a [Send].
const (
	Running   = "Running"
	Succeeded = "Succeeded"
	Failed    = "Failed"
)

// A Send is the operation of one mail.
type Send struct {
	api.Resource
	// OperationID is the id that callers know.
	OperationID string `json:"operation_id"`
	// Digest tells a retry from another mail under the same id.
	Digest  string              `json:"digest"`
	Failure *api.OperationError `json:"failure,omitzero"`
}

var sends = &core.Machine[Send]{
	Kind:     &core.Kind[Send]{Type: "email_send", Incidental: true},
	Unlisted: true,
	Failed:   Failed,
	Actions: map[string]core.Action[Send]{
		"create": {Through: Running, To: Succeeded, Undo: func(_ *core.Tx, s *Send, step core.Step) error {
			s.Failure = step.Failure
			return nil
		}},
	},
}

// storedID keeps an id that a caller chose from meeting that of any other resource.
func storedID(operationID string) string { return "email-" + operationID }

// FindSend returns nil if no mail has this operation id.
func FindSend(tx *core.Tx, operationID string) (*Send, error) {
	return sends.Find(tx, storedID(operationID))
}

// SendMail puts a mail in the outbox, unless its operation is to fail, and starts that operation. The id
// must be new, or empty to have one made.
func SendMail(tx *core.Tx, operationID, digest string, m *Mail) (*Send, error) {
	message, err := m.message()
	if err != nil {
		return nil, err
	}
	message.ID = cmp.Or(operationID, uuid.NewString())
	if !tx.NextOperationFails() {
		if err := outbox.Add(tx, message); err != nil {
			return nil, err
		}
	}
	s := &Send{Resource: api.Resource{ID: storedID(message.ID)}, OperationID: message.ID, Digest: digest}
	_, err = sends.Create(tx, s)
	return s, err
}

func (m *Mail) message() (*outbox.Message, error) {
	const maxWrong = 20
	var wrong refusal.Fields
	check := func(field, address string) string {
		if !outbox.IsAddress(address) && len(wrong) < maxWrong {
			wrong.Add(field, "%q is not a bare address, such as name@example.com", refusal.Excerpt(address))
		}
		return address
	}
	checkAll := func(field string, mailboxes []mailbox) (addresses []string) {
		for i, box := range mailboxes {
			addresses = append(addresses, check(fmt.Sprintf("%s.%d.address", field, i), box.Address))
		}
		return addresses
	}
	message := &outbox.Message{
		Type: outbox.Email, From: check("senderAddress", m.SenderAddress),
		To: checkAll("recipients.to", m.Recipients.To), CC: checkAll("recipients.cc", m.Recipients.CC),
		BCC: checkAll("recipients.bcc", m.Recipients.BCC), ReplyTo: checkAll("replyTo", m.ReplyTo),
		Subject: m.Content.Subject, Text: m.Content.PlainText, HTML: m.Content.HTML, Headers: m.Headers,
	}
	if len(message.To)+len(message.CC)+len(message.BCC) == 0 {
		wrong.Add("recipients", "needs at least one address in to, cc or bcc")
	}
	for _, a := range m.Attachments {
		message.Attachments = append(message.Attachments,
			outbox.Attachment{Name: a.Name, ContentType: a.ContentType, Size: len(a.Content)})
	}
	return message, refusal.Invalid(wrong...)
}
