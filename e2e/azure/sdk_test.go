package azure_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/outbox"
)

// script runs a file of sdk/ with no variable but the connection string, and returns what it printed.
func (c *tenant) script(args ...string) (string, error) {
	node := testenv.Node(c.T, "sdk")
	ctx, cancel := context.WithTimeout(c.T.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, node, args...)
	cmd.Dir, cmd.Env = "sdk", []string{"COMMUNICATION_CONNECTION_STRING=" + c.box.Env["COMMUNICATION_CONNECTION_STRING"]}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestEmailSDKRunsItsWholeFlow(t *testing.T) {
	t.Parallel()
	c := tenantOf(t, rig.Shared(t), `{"operation_delay_ms": 100}`)
	c.box.Advance(24 * time.Hour)
	output, err := c.script("email-flow.js")
	require.NoError(t, err, output)

	mails, ids := c.mails(), strings.Fields(output)
	require.Len(t, mails, 3)
	assert.Empty(t, c.box.Violations())
	for i, mail := range mails {
		assert.Equal(t, outbox.Message{
			ID: ids[i], Type: outbox.Email, Operation: "sendEmail", CreatedAt: mail.CreatedAt, Delivery: outbox.Captured,
			From: "shop@example.com", To: []string{"to@example.org"}, CC: []string{"cc@example.org"}, BCC: []string{"bcc@example.org"},
			ReplyTo: []string{"help@example.com"}, Subject: "Grüße 👋", Text: "It has shipped.", HTML: "<p>It has shipped.</p>",
			Headers: map[string]string{"X-Order": "17"}, Attachments: []outbox.Attachment{{Name: "note.txt", ContentType: "text/plain", Size: 5}},
		}, mail)
	}
}

func TestEmailSDKReportsAFailedOperation(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.box.Arm("sendEmail", "fail_operation", `"code": "suppressed"`)
	output, err := c.script("send-mail.js")
	require.Error(t, err)
	assert.Contains(t, output, "suppressed")
}

func TestRoomsSDKRunsItsWholeFlow(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.box.Advance(24 * time.Hour)
	c.box.Arm("createRoom", "drop_after")
	output, err := c.script("rooms-flow.js")
	require.NoError(t, err, output)
	assert.EqualValues(t, "replayed", c.box.Journal()[1].Outcome)
	assert.EqualValues(t, "pass", c.box.Verdict().Result)
	assert.Empty(t, c.box.Violations())
}
