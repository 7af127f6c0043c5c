package docs

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
)

// outcome tells the page what the journal says of a request, since no response says that it is a replay.
func (cfg Config) outcome(w http.ResponseWriter, r *http.Request) {
	gateway.VisitFrom(r.Context()).LogAtDebug()
	sandbox, err := cfg.sandbox(r)
	if err != nil {
		page.Fail(w, r, err)
		return
	}
	var entries []journal.Entry
	if sandbox != nil {
		entries = sandbox.Journal.Snapshot().Entries
	}
	id := r.URL.Query().Get("request_id")
	i := slices.IndexFunc(entries, func(e journal.Entry) bool { return e.RequestID == id })
	if i < 0 {
		page.Fail(w, r, refusal.NotFound.Errorf("No journal that you may read has a request with this request_id."))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(struct { // fails only if the client is gone
		Seq     int64           `json:"seq"`
		Outcome journal.Outcome `json:"outcome"`
	}{entries[i].Seq, entries[i].Outcome})
}
