package grem

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/onceplane/onceplane/handlers/table"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/metered"
)

const reviewTool = "reviewValuation"

// A tool is an operation that is charged for.
type tool struct {
	id       string
	async    bool // honours Prefer: respond-async
	unlisted bool // is left out of GET /works
	// recovers says that a timeout frees the key, and that the retry gets the finished work for nothing.
	recovers bool
}

func toolRows() []table.Row {
	type op = journal.Operation
	rows := []table.Row{
		{Serve: listWorks, Operation: op{ID: "listWorks", Class: journal.ClassRead, Paged: true}},
		{Serve: listCharges, Operation: op{ID: "listCharges", Class: journal.ClassRead, Paged: true}},
		{Serve: getJob, Operation: op{ID: "getJob", Class: journal.ClassRead}},
		{Serve: confirmReview, Operation: op{ID: "confirmReview", Class: journal.ClassReplace}},
	}
	for _, t := range []tool{
		{id: "expressValuation", async: true, recovers: true},
		{id: "reportValuation", async: true},
		{id: "rentalValuation", async: true},
		{id: reviewTool, async: true},
		{id: "createPlanning", async: true},
		{id: "generateContent"},
		{id: "createFlyer"},
		{id: "enhancePhoto", unlisted: true},
		{id: "createSite", unlisted: true},
		{id: "createDraft", unlisted: true},
	} {
		rows = append(rows, table.Row{Serve: t.serve, Operation: t.operation()})
	}
	return rows
}

func (t tool) operation() journal.Operation {
	op := keyed(t.id)
	op.Async = t.async
	op.AfterTimeout = idempotency.Hold
	op.ConfirmingReads = []string{"listWorks", "listCharges"}
	if t.unlisted {
		op.ConfirmingReads = []string{"listCharges"}
	}
	if t.recovers {
		op.AfterTimeout = idempotency.Release
	}
	return op
}

func keyed(id string) journal.Operation {
	return journal.Operation{ID: id, Class: journal.ClassOptional, Dialect: new(idempotency.Metered()), Creates: true}
}

func (t tool) serve(r *table.Request) (table.Reply, error) {
	asJob := t.async && prefersAsync(r.Request)
	run, err := t.run(r, asJob)
	if err != nil {
		return table.Reply{}, err
	}
	if !asJob && run.Status == metered.Succeeded {
		return table.Reply{Status: http.StatusOK, Body: showWork(run)}, nil
	}
	r.Header.Set("Preference-Applied", "respond-async")
	r.Header.Set("Location", r.BaseURL+prefix+"/jobs/"+run.ID)
	return table.Reply{Status: http.StatusAccepted, Body: showWork(run)}, nil
}

func (t tool) run(r *table.Request, asJob bool) (*metered.Run, error) {
	receipt, hasKey := idempotency.ReceiptFrom(r.Context)
	if t.recovers && hasKey {
		earlier, err := metered.Recover(r.Tx, receipt, r.Operation.Dialect.Keep)
		if err != nil {
			return nil, err
		}
		if earlier != nil {
			r.Entry.Outcome = journal.Replayed
			return earlier, nil
		}
	}
	digest := sha256.Sum256(r.Body) // which is in canonical form
	run := &metered.Run{
		Tool: t.id, InputDigest: digest[:], Unlisted: t.unlisted,
		Receipt: receipt, Unanswered: t.recovers && hasKey && r.TimesOut(),
	}
	if asJob {
		return run, metered.StartJob(r.Tx, run)
	}
	return run, metered.Do(r.Tx, run)
}

// prefersAsync looks for respond-async among the request's preferences (RFC 7240 §2).
func prefersAsync(r *http.Request) bool {
	for preference := range strings.SplitSeq(strings.Join(r.Header.Values("Prefer"), ","), ",") {
		name, _, _ := strings.Cut(preference, ";")
		if strings.EqualFold(strings.TrimSpace(name), "respond-async") {
			return true
		}
	}
	return false
}

// A work is a run as callers see it, whether they asked for a job or not.
type work struct {
	ID          string       `json:"id"`
	Status      string       `json:"status"`
	Tool        string       `json:"tool"`
	CreatedAt   time.Time    `json:"createdAt"`
	Result      *placeholder `json:"result,omitzero"`
	Code        string       `json:"code,omitzero"`
	ConfirmedAt time.Time    `json:"confirmedAt,omitzero"`
}

type placeholder struct {
	Placeholder bool   `json:"placeholder"`
	InputDigest string `json:"inputDigest"`
	Value       uint32 `json:"value"`
}

func showWork(r *metered.Run) work {
	w := work{
		ID: r.ID, Status: r.Status, Tool: r.Tool, CreatedAt: r.CreatedAt, Code: r.FailureCode, ConfirmedAt: r.ConfirmedAt,
	}
	if r.Status == metered.Succeeded {
		w.Result = &placeholder{
			Placeholder: true, InputDigest: hex.EncodeToString(r.InputDigest),
			Value: 1 + binary.BigEndian.Uint32(r.InputDigest)%1_000_000,
		}
	}
	return w
}

func workReply(run *metered.Run, err error) (table.Reply, error) {
	if err != nil {
		return table.Reply{}, err
	}
	return table.Reply{Status: http.StatusOK, Body: showWork(run)}, nil
}

func getJob(r *table.Request) (table.Reply, error) {
	return workReply(metered.Runs.Get(r.Tx, r.Param("id")))
}

func confirmReview(r *table.Request) (table.Reply, error) {
	return workReply(metered.Confirm(r.Tx, reviewTool, r.Param("id")))
}

func listWorks(r *table.Request) (table.Reply, error) {
	return list(r, metered.Runs.Kind, "", metered.Succeeded, showWork)
}

func listCharges(r *table.Request) (table.Reply, error) {
	type charge struct {
		ID             string    `json:"id"`
		Tool           string    `json:"tool"`
		WorkID         string    `json:"workId"`
		IdempotencyKey string    `json:"idempotencyKey,omitzero"`
		CreatedAt      time.Time `json:"createdAt"`
	}
	return list(r, metered.Charges, "", "", func(c *metered.Charge) charge {
		return charge{ID: c.ID, Tool: c.Tool, WorkID: c.RunID, IdempotencyKey: c.Key, CreatedAt: c.CreatedAt}
	})
}
