package limits_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

func TestLargeMailsEndAPageOfTheOutboxUnlessAFilterLeavesThemOut(t *testing.T) {
	t.Parallel()
	c, most := newClient(t, rig.Shared(t)), limits(t)["Server: Size of a page of resources or messages"].most
	for range 2 {
		c.azure(sendMail, padded(aMail, most*6/10)).Is(http.StatusAccepted)
	}
	c.post("/iam/invitations", `{"email": "guest@example.com"}`).Is(http.StatusCreated)

	first := rig.Read[admin.MessageList](c.admin, "/outbox")

	require.NotEmpty(t, first.NextCursor)
	for _, query := range []string{"cursor=" + first.NextCursor, "type=email&operation=createInvitation"} {
		page := rig.Read[admin.MessageList](c.admin, "/outbox?"+query)
		require.Len(t, page.Items, 1, query)
		assert.Equal(t, []string{"guest@example.com"}, page.Items[0].To)
		assert.Empty(t, page.NextCursor)
	}
}
