package store

// A Message is the row of something that a sandbox has sent.
type Message struct {
	Seq int64
	// DeliverAt is in real time. It is 0 unless a webhook waits for delivery.
	DeliverAt int64
	Document  []byte
}

// A MessageID names a message among those of all sandboxes.
type MessageID struct {
	Sandbox string
	Seq     int64
}

// MessageHead is how many characters of a message a query looks at. The rest may be large.
const MessageHead = 512

// Outbox is the table of messages.
type Outbox interface {
	// Message returns a row, and whether there is one.
	Message(seq int64) (Message, bool, error)
	// AddMessage ignores the Seq. It then deletes all but the newest keep, except for those that wait for delivery.
	AddMessage(m Message, keep int) error
	UpdateMessage(m Message) error
	// MessageDocuments lists those whose head fits the pattern, or all if that is nil.
	MessageDocuments(w Window, head Pattern) ([]Document, error)
}
