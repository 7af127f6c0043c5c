package mock_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// survivesSaving requires all that the default sandbox has stored to pass the checks of an import, and to be drawn.
func survivesSaving(t *testing.T, serverURL string) {
	sandboxes := client{t, serverURL + "/_onceplane/sandboxes"}
	sandboxes.do("POST", "/default/clock/advance", `{"seconds": 60}`).is(http.StatusOK)
	state := sandboxes.get("/default/state").is(http.StatusOK).text
	require.Contains(t, state, `"mock_object"`)

	other := "/" + sandboxes.do("POST", "", "").is(http.StatusCreated).at("id") + "/state"
	sandboxes.do("PUT", other, state).is(http.StatusOK)
	assert.Zero(t, strings.Compare(state, sandboxes.get(other).text), "it is saved to other bytes")
	assert.Contains(t, client{t, serverURL}.get("/console/default/topology").is(http.StatusOK).text, `id="group-`)
}
