package torture

import (
	"net/http"
	"time"

	"github.com/anishathalye/porcupine"
)

// checkTimeout bounds the search for an order. Versions leave it little to try.
const checkTimeout = 2 * time.Minute

// A State is what matters of a shared volume.
type State struct {
	Version     int64  `json:"version"`
	Description string `json:"description"`
}

// An Access is a read or a conditional update of a shared volume, from its first attempt to its definite response.
type Access struct {
	Volume       string
	Call, Return int64
	// Expect is the version whose tag an update sent with its Value. It is 0 for a read.
	Expect int64
	Value  string

	Status  int
	Seen    State // with a 200
	Retried bool
}

// apply is the model: whether the access can have happened in a state, and the state that it leaves.
func (a Access) apply(s State) (bool, State) {
	updated := State{Version: s.Version + 1, Description: a.Value}
	switch {
	case a.Expect == 0:
		// The volume's first read says where it starts.
		return a.Status == http.StatusOK && (a.Seen == s || s == State{} && a.Seen.Description == ""), a.Seen
	case a.Expect != s.Version:
		return a.Status == http.StatusPreconditionFailed, s
	case a.Status == http.StatusPreconditionFailed:
		// The tag was current, so only an earlier attempt of this very update can have made it stale.
		return a.Retried, updated
	}
	return a.Status == http.StatusOK && a.Seen == updated, updated
}

func (a *audit) history() {
	model := porcupine.Model{
		Init: func() any { return State{} },
		Step: func(state, access, _ any) (bool, any) { return access.(Access).apply(state.(State)) },
	}
	histories := map[string][]porcupine.Operation{}
	for _, access := range a.Accesses {
		histories[access.Volume] = append(histories[access.Volume],
			porcupine.Operation{Input: access, Call: access.Call, Return: access.Return})
	}
	for volume, history := range histories {
		result := porcupine.CheckOperationsTimeout(model, history, checkTimeout)
		if result != porcupine.Ok {
			a.report(NotLinearizable, "no order was found for the %d reads and updates of %s (%s)",
				len(history), volume, result)
		}
	}
}
