package evidence_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
)

// on sends each call to the API in its place. The last API gets all the calls that are left.
func on(apis []string, calls ...call) []journal.Entry {
	all := entries(calls...)
	for i := range all {
		op := all[i].Operation
		op.API = apis[min(i, len(apis)-1)]
		op.Qualified = true
		op.ID = op.Label().ID(op.ID)
	}
	return all
}

func TestAnIDOfAnotherAPIIsNotTakenForAnOldOne(t *testing.T) {
	made := call{line: "POST /orders", got: `{"id": "1"}`, named: "1", status: http.StatusCreated}
	howOften := func(apis ...string) evidence.Count {
		all := on(apis, made, made.isLost(), made)
		return evidence.Of(all).HowOften(&all[1], &all[2]).Ran
	}

	assert.Equal(t, evidence.Once, howOften("pay", "mail"))
	assert.Equal(t, evidence.Unknown, howOften("mail"))
}

func TestADeleteOnAnotherAPIUndoesNoDuplicate(t *testing.T) {
	made := func(id string) call { return call{line: "POST /orders", got: `{"id": "` + id + `"}`, named: id} }
	repeatsIfDeletedOn := func(api string) []evidence.Repeat {
		clean := on([]string{"mail"}, made("1"))
		faulted := on([]string{"mail", "mail", api}, made("1").isLost(), made("2"), call{line: "DELETE /orders/1"})
		return evidence.Learn(clean, clean, true).Of(faulted, true).Repeats()
	}

	assert.Len(t, repeatsIfDeletedOn("pay"), 1)
	assert.Empty(t, repeatsIfDeletedOn("mail"))
}
