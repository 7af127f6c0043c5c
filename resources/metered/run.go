package metered

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// The statuses of a [Run].
const (
	Running   = "running"
	Succeeded = "succeeded"
	Failed    = "failed"
)

// interrupted is the one failure that frees a job's key.
const interrupted = "interrupted"

// A Run is one use of a paid tool. It is charged when it succeeds, and only then.
type Run struct {
	api.Resource
	// Tool is the operation that asked for it.
	Tool string `json:"tool"`
	// InputDigest is all that is kept of the request, and all that the result depends on.
	InputDigest []byte `json:"input_digest"`
	// Unlisted keeps it out of the list of works.
	Unlisted bool `json:"unlisted,omitzero"`
	// Receipt is zero if the request had no key.
	Receipt idempotency.Receipt `json:"receipt,omitzero"`
	// Unanswered says that the caller was told of a timeout, and may come back for the result.
	Unanswered bool `json:"unanswered,omitzero"`

	FailureCode string    `json:"failure_code,omitzero"`
	ConfirmedAt time.Time `json:"confirmed_at,omitzero"`
}

// A Charge is a line of the ledger.
type Charge struct {
	api.Resource
	Tool  string `json:"tool"`
	RunID string `json:"run_id"`
	Key   string `json:"key,omitzero"`
}

// Charges is the ledger.
var Charges = &core.Kind[Charge]{Type: "charge", Incidental: true}

// Runs are done at once or as jobs. [core.Kind.List] gives those that are not Unlisted.
var Runs = &core.Machine[Run]{
	Kind: &core.Kind[Run]{
		Type: "tool_run", Incidental: true,
		Parent: func(r *Run) string {
			if r.Unlisted {
				return "(unlisted)"
			}
			return ""
		},
		Claim: func(r *Run) string {
			if !r.Unanswered {
				return ""
			}
			return unansweredClaim(r.Receipt)
		},
	},
	Unlisted: true,
	Failed:   Failed,
	Actions: map[string]core.Action[Run]{"create": {
		Through: Running, To: Succeeded, Undo: noteFailure,
		Finish: func(tx *core.Tx, r *Run, _ core.Step) error { return charge(tx, r) },
	}},
}

func unansweredClaim(receipt idempotency.Receipt) string {
	return fmt.Sprintf("the unanswered run of the key %q in %q", receipt.Key, receipt.Scope)
}

// Do runs a tool at once, and charges for it.
func Do(tx *core.Tx, r *Run) error {
	r.Status = Succeeded
	if _, err := Runs.Add(tx, r); err != nil {
		return err
	}
	tx.Record(core.Charged, Charges.Type, r.ID)
	return charge(tx, r)
}

// StartJob runs a tool as a job. Its charge comes later, but is an effect of this request.
func StartJob(tx *core.Tx, r *Run) error {
	willSucceed := !tx.NextOperationFails()
	_, err := Runs.Create(tx, r)
	if err == nil && willSucceed {
		tx.Record(core.Charged, Charges.Type, r.ID)
	}
	return err
}

func charge(tx *core.Tx, r *Run) error {
	_, err := Charges.Add(tx, &Charge{Tool: r.Tool, RunID: r.ID, Key: r.Receipt.Key})
	return err
}

func noteFailure(tx *core.Tx, r *Run, step core.Step) error {
	r.FailureCode = step.Failure.Code
	if r.FailureCode != interrupted || r.Receipt.Key == "" {
		return nil
	}
	_, err := r.Receipt.Release(core.WithTx(context.Background(), tx), tx.Keys())
	return err
}

// Recover returns the run that was left [Run.Unanswered] under the receipt's key, or nil if there is none
// as young as maxAge.
func Recover(tx *core.Tx, receipt idempotency.Receipt, maxAge time.Duration) (*Run, error) {
	_, id, err := tx.Claimant(unansweredClaim(receipt))
	if id == "" {
		return nil, err
	}
	r, err := Runs.Get(tx, id)
	if err != nil || tx.Now.Sub(r.CreatedAt) < maxAge {
		return r, err
	}
	r.Unanswered = false
	return nil, Runs.Save(tx, r)
}

// Confirm marks a run of the given tool as confirmed. A repeat changes nothing.
func Confirm(tx *core.Tx, tool, id string) (*Run, error) {
	return Runs.Update(tx, id, func(r *Run) error {
		switch {
		case r.Tool != tool:
			return refusal.NotFound.Errorf("The job %s came from %s, not from %s.", id, r.Tool, tool)
		case r.Status == Failed:
			return refusal.InvalidState.Errorf("The job %s has failed, so there is nothing to confirm.", id)
		case r.ConfirmedAt.IsZero():
			r.ConfirmedAt = tx.Now
		}
		return nil
	})
}

// verifyRun and restoreCharge are for a saved state.
func verifyRun(r *Run) error {
	switch {
	case r.Status != Running && r.Status != Succeeded && r.Status != Failed && r.Status != core.Errored:
		return refusal.Invalidf("status", "must be %s, %s or %s", Running, Succeeded, Failed)
	case len(r.InputDigest) != sha256.Size:
		return refusal.Invalidf("input_digest", "must be %d bytes in base64", sha256.Size)
	}
	return nil
}

func restoreCharge(tx *core.Tx, c *Charge) error {
	if r, err := Runs.Find(tx, c.RunID); r != nil || err != nil {
		return err
	}
	return refusal.Invalidf("run_id", "there is no tool run with the id %q", refusal.Excerpt(c.RunID))
}
