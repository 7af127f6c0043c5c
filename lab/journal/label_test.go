package journal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/journal"
)

func TestANameMeansAnOperationWithOrWithoutItsAPI(t *testing.T) {
	for _, id := range []string{"mail POST /send", "POST /send"} {
		for name, want := range map[string]bool{
			"POST /send": true, "mail POST /send": true,
			"pay POST /send": false, "mailPOST /send": false, "/send": false, "mail": false, "": false,
		} {
			assert.Equal(t, want, journal.Names(name, "mail", id), "%q for %q", name, id)
		}
	}
}

func TestASoleAPIHasNoNamespaceWhateverItsName(t *testing.T) {
	op := &journal.Operation{API: "query", ID: "query Backups"}

	assert.Equal(t, "query Backups", op.OwnID())
	assert.Empty(t, op.Namespace())
}
