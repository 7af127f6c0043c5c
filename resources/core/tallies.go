package core

import (
	"github.com/onceplane/onceplane/resources/db/store"
)

// MaxTally is where a [Tally] stops counting, so that it costs no more in a larger sandbox.
const MaxTally = 1000

// A Tally is how many resources of one type a sandbox has stored.
type Tally struct {
	Service, Type string
	// Count is at most one past [MaxTally].
	Count int
}

// InService files definitions under the name of their service, which is how a [Tally] shows them.
func InService(name string, definitions []Definition) []Definition {
	filed := make([]Definition, len(definitions))
	for i, definition := range definitions {
		filed[i] = inService{definition, name}
	}
	return filed
}

type inService struct {
	Definition
	service string
}

// Tallies counts the resources of every type, in the order in which the cloud was given the types. A
// built-in resource counts once the sandbox has changed it.
func (tx *Tx) Tallies() ([]Tally, error) {
	tallies := make([]Tally, len(tx.cloud.types))
	for i, t := range tx.cloud.types {
		count, err := tx.Store.CountResources(store.ResourceQuery{Type: t.Type, Window: store.Window{Limit: MaxTally + 1}})
		if err != nil {
			return nil, err
		}
		tallies[i] = Tally{t.Service, t.Type, count}
	}
	return tallies, nil
}
