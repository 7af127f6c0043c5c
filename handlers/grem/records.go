package grem

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/table"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/metered"
)

const (
	keyHeader      = "Idempotency-Key"
	messageIDField = "clientMessageId"
)

func recordRows() []table.Row {
	type op = journal.Operation
	object := keyed("createObject")
	lead := keyed("createLead")
	event := keyed("createLeadEvent")
	object.AfterTimeout = idempotency.Hold
	lead.AfterTimeout = idempotency.Hold
	object.ConfirmingReads = []string{"listObjects"}
	event.Dialect.Key = eventKey
	return []table.Row{
		{Serve: createObject, Operation: object},
		{Serve: createLead, Operation: lead},
		{Serve: createLeadEvent, Inspect: noteDroppedKey, Operation: event},
		{Serve: createUpload, Opaque: true, Operation: op{ID: "createUpload", Class: journal.ClassRepeats, Creates: true}},
		{Serve: sendChatMessage, Inspect: noteMessageID, Operation: op{
			ID: "sendChatMessage", Class: journal.ClassOptional,
			KeyName: messageIDField, Fingerprint: messageFingerprint, Creates: true,
		}},

		{Serve: listOf(metered.Objects), Operation: op{ID: "listObjects", Class: journal.ClassRead, Paged: true}},
		{Serve: listOf(metered.Leads), Operation: op{ID: "listLeads", Class: journal.ClassRead, Paged: true}},
		{Serve: listLeadEvents, Operation: op{ID: "listLeadEvents", Class: journal.ClassRead, Paged: true}},
		{Serve: listOf(metered.Uploads), Operation: op{ID: "listUploads", Class: journal.ClassRead, Paged: true}},
		{Serve: listOf(metered.ChatMessages), Operation: op{ID: "listChatMessages", Class: journal.ClassRead, Paged: true}},
	}
}

type record struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"createdAt"`
	metered.Labels
	Data jsontext.Value `json:"data"`
}

func showRecord(r *metered.Record) record {
	return record{ID: r.ID, CreatedAt: r.CreatedAt, Labels: r.Labels, Data: r.Data}
}

func created(r *metered.Record, err error) (table.Reply, error) {
	if err != nil {
		return table.Reply{}, err
	}
	return table.Reply{Status: http.StatusCreated, Body: showRecord(r)}, nil
}

func addRecord(r *table.Request, kind *core.Kind[metered.Record], labels metered.Labels) (table.Reply, error) {
	return created(kind.Add(r.Tx, &metered.Record{Labels: labels, Data: r.Body}))
}

func listOf(kind *core.Kind[metered.Record]) func(*table.Request) (table.Reply, error) {
	return func(r *table.Request) (table.Reply, error) { return list(r, kind, "", "", showRecord) }
}

func createObject(r *table.Request) (table.Reply, error) {
	kind := r.Param("kind")
	if kind != "property" && kind != "rental" {
		return table.Reply{}, refusal.NotFound.Errorf("There is no kind of object %q. The kinds are property and rental.",
			refusal.Excerpt(kind))
	}
	return addRecord(r, metered.Objects, metered.Labels{Kind: kind})
}

func createLead(r *table.Request) (table.Reply, error) {
	return addRecord(r, metered.Leads, metered.Labels{})
}

func createLeadEvent(r *table.Request) (table.Reply, error) {
	if err := metered.CheckLeadID(r.Param("id")); err != nil {
		return table.Reply{}, err
	}
	return addRecord(r, metered.LeadEvents, metered.Labels{LeadID: r.Param("id")})
}

func listLeadEvents(r *table.Request) (table.Reply, error) {
	if err := metered.CheckLeadID(r.Param("id")); err != nil {
		return table.Reply{}, err
	}
	return list(r, metered.LeadEvents, r.Param("id"), "", showRecord)
}

var eventKeyPattern = regexp.MustCompile(`^[A-Za-z0-9_.:-]{8,128}$`)

// eventKey drops a key that misses the route's pattern, and the request runs unprotected. It is matched as it
// was sent, so a quoted key misses.
func eventKey(r *http.Request, body []byte) (idempotency.Key, error) {
	sent := r.Header.Values(keyHeader)
	if len(sent) == 1 && !eventKeyPattern.MatchString(sent[0]) {
		return idempotency.Key{}, nil
	}
	return idempotency.HeaderKey(keyHeader)(r, body)
}

func noteDroppedKey(c *pipeline.Call) error {
	key, _ := eventKey(c.Request, nil) // the dialect refuses what it must
	c.Entry.KeyInvalid = key.Value == "" && c.Request.Header.Values(keyHeader) != nil
	return nil
}

func createUpload(r *table.Request) (table.Reply, error) {
	if len(r.Body) == 0 {
		return table.Reply{}, refusal.BadRequest.Errorf("The body is empty. Send the file as the body.")
	}
	sum := sha256.Sum256(r.RawBody)
	data, err := json.Marshal(struct {
		Size   int    `json:"size"`
		SHA256 string `json:"sha256"`
	}{len(r.RawBody), hex.EncodeToString(sum[:])})
	if err != nil {
		return table.Reply{}, err
	}
	return created(metered.Uploads.Add(r.Tx, &metered.Record{Data: data}))
}

// A chatMessage is a body, split into its key and the rest.
type chatMessage struct {
	ID   string         `json:"clientMessageId"`
	Rest jsontext.Value `json:",embed"`
}

// readChatMessage gives what it can of a body that may yet fail validation.
func readChatMessage(body []byte) (m chatMessage) {
	_ = json.Unmarshal(body, &m)
	return m
}

func noteMessageID(c *pipeline.Call) error {
	c.Entry.Key = journal.Clip(readChatMessage(c.Body).ID)
	return nil
}

func messageFingerprint(r *http.Request, body []byte) string {
	return idempotency.Fingerprint(r, readChatMessage(body).Rest)
}

func sendChatMessage(r *table.Request) (table.Reply, error) {
	id := readChatMessage(r.Body).ID
	earlier, err := metered.FindChatMessage(r.Tx, id)
	if err != nil {
		return table.Reply{}, err
	}
	if earlier != nil {
		r.Entry.Outcome = journal.Replayed
		return created(earlier, nil)
	}
	return addRecord(r, metered.ChatMessages, metered.Labels{ClientMessageID: id})
}
