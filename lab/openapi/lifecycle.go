package openapi

import (
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Lifecycle is how a new object's status moves. Failed is empty if it has no such value.
type Lifecycle struct {
	Member  string `json:"member"`
	Pending string `json:"pending"`
	Done    string `json:"done"`
	Failed  string `json:"failed"`
}

// The words of a status, folded, the likeliest first. "Running" is done for a server, and under way for a job.
var (
	pendingWords = strings.Fields(`creating initializing provisioning inprogress new building build processing queued
		pending starting deploying uploaded validating preparing scheduled waiting running`)
	doneWords = strings.Fields(`succeeded success successful completed complete done finished processed active
		available ready running online healthy deployed provisioned verified created ok up`)
	failedWords = []string{"failed", "error", "errored", "failure", "createfailed", "creationfailed"}
)

// findLifecycle returns nil unless the item has a status with a value for "under way" and one for "done".
func findLifecycle(item *schema.Schema) *Lifecycle {
	for _, name := range []string{"status", "state", "provisioningState", "lifecycleState", "phase"} {
		p := item.Member(name)
		if p == nil {
			continue
		}
		pending := p.Schema.Word(pendingWords)
		done := p.Schema.Word(doneWords)
		if pending != "" && done != "" && pending != done {
			return &Lifecycle{Member: p.Name, Pending: pending, Done: done, Failed: p.Schema.Word(failedWords)}
		}
	}
	return nil
}
