package table_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/handlers/grem"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/server"
)

// A retryRule is what both an operation's row and its x-idempotency say.
type retryRule struct {
	writes, takesKey bool
	dialect          string
}

// operations lists what a server serves, of all its APIs.
func operations(t *testing.T) []*journal.Operation {
	running, err := server.New(server.Config{CloudSpec: onceplane.Spec()})
	require.NoError(t, err)
	defer running.Close()
	return running.Sandboxes.Operations()
}

func TestRowsAndDocumentsAgreeOnEveryOperation(t *testing.T) {
	for api, text := range map[string]string{"azure": azure.Spec(), "grem": grem.Spec()} {
		served, documented := map[string]retryRule{}, map[string]retryRule{}
		for _, op := range operations(t) {
			if op.API != api {
				continue
			}
			rule := retryRule{writes: op.Writes(), takesKey: op.TakesKey()}
			if op.Dialect != nil {
				rule.dialect = op.Dialect.Name
			}
			served[op.ID] = rule
		}
		document, err := spec.Load([]byte(text))
		require.NoError(t, err)
		for _, route := range document.Routes {
			var extension struct {
				Key     string `json:"key"`
				Dialect string `json:"dialect"`
				Pattern string `json:"pattern"`
				Field   string `json:"field"`
			}
			writes, err := route.Extension("x-idempotency", &extension)
			require.NoError(t, err)
			require.Equal(t, route.Method != http.MethodGet, writes, route.OperationID)
			documented[route.OperationID] = retryRule{writes, extension.Key == "optional" || extension.Field != "", extension.Dialect}
		}
		require.Equal(t, documented, served)
	}
}

func TestNoTwoAPIsShareAnOperationsName(t *testing.T) {
	owners := map[string]string{}
	for _, op := range operations(t) {
		require.Empty(t, owners[op.ID], "a fault could not tell %s's %s from it", op.API, op.ID)
		owners[op.ID] = op.API
	}
}
