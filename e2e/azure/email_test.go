package azure_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

type sendResult struct {
	ID, Status string
	Error      failure
}

func mailWith(members string) string { return "{" + members + ", " + aMail[1:] }

func TestMailRunsAndThenSucceeds(t *testing.T) {
	t.Parallel()
	c := tenantOf(t, rig.Shared(t), `{"frozen": true, "operation_delay_ms": 5000}`)
	a := c.Post(send, aMail).Is(202)
	id, link := rig.As[sendResult](a).ID, a.Header.Get("Operation-Location")
	assert.Equal(t, c.Base+"/emails/operations/"+id+"?api-version=2025-09-01", link)
	assert.Equal(t, "1", a.Header.Get("Retry-After"))
	assert.Equal(t, sendResult{ID: id, Status: "Running"}, rig.As[sendResult](c.Get(link, once(), rig.Header("Content-Type", "application/json"))))
	c.box.Advance(5 * time.Second)
	assert.Equal(t, sendResult{ID: id, Status: "Succeeded"}, rig.Read[sendResult](c.Client, link))
	assert.Equal(t, id, c.mails()[0].ID)
	assert.Zero(t, c.box.Cloud.Count("/operations"))
	c.refused(c.Get("/emails/operations/"+uuid.NewString()), 404, "NotFound")
}

func TestFailedMailHasItsErrorAndIsNotSent(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.box.Arm("sendEmail", "fail_operation", `"code": "suppressed"`)
	result := rig.Read[sendResult](c.Client, c.Post(send, aMail).Is(202).Header.Get("Operation-Location"))
	assert.Equal(t, "Failed", result.Status)
	assert.Equal(t, "suppressed", result.Error.Code)
	assert.Empty(t, c.mails())
}

func TestOperationIDMakesARepeatARetry(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	id := c.box.Cloud.Create("/volume/volumes", `{"name": "an id that is taken", "size_gb": 1}`)
	first := c.Post(send, aMail, rig.Header("Operation-Id", id)).Is(202)
	assert.Equal(t, id, rig.As[sendResult](first).ID)

	c.box.Advance(48 * time.Hour)
	again := c.Post(send, strings.ReplaceAll(aMail, ": ", ":"), rig.Header("Operation-Id", strings.ToUpper(id))).Is(202)
	assert.Equal(t, first.Body, again.Body)
	assert.Equal(t, first.Header.Get("Operation-Location"), again.Header.Get("Operation-Location"))
	assert.Empty(t, c.box.Errors())

	other := c.Post(send, strings.Replace(aMail, "Hello", "Goodbye", 1), rig.Header("Operation-Id", id))
	assert.Contains(t, c.refused(other, 400, "BadRequest"), "different mail")
	assert.Contains(t, c.refused(c.Post(send, aMail, rig.Header("Operation-Id", "17")), 400, "BadRequest"), "Operation-Id")
	assert.ElementsMatch(t, []string{"key-reused", "key-invalid"}, c.box.Errors())
	assert.Len(t, c.mails(), 1)
}

func TestRetryThatOvertakesItsFirstAttemptSendsOneMail(t *testing.T) {
	t.Parallel()
	c, id := newTenant(t), rig.Header("Operation-Id", uuid.NewString())
	finish := c.inFlight("sendEmail", send, aMail, id)
	c.Post(send, aMail, id).Is(202)
	finish()
	assert.Len(t, c.mails(), 1)
}

func TestBadMailIsRefusedByItsField(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	for says, body := range map[string]string{
		"senderAddress: is required":     strings.Replace(aMail, "senderAddress", "SENDERADDRESS", 1),
		"content.subject: is required":   strings.Replace(aMail, "subject", "html", 1),
		"recipients: needs at least one": strings.Replace(aMail, `"to"`, `"from"`, 1),
		"recipients.to.0.address":        strings.Replace(aMail, "to@example.org", `to@example.org\r\nBcc: x@example.org`, 1),
		"replyTo.0.address":              mailWith(`"replyTo": [{"address": "Help <help@example.com>"}]`),
		"attachments.0.contentInBase64":  mailWith(`"attachments": [{"name": "a", "contentType": "text/plain", "contentInBase64": "no base64"}]`),
		"not valid JSON":                 aMail[:20],
	} {
		assert.Contains(t, c.refused(c.Post(send, body), 400, "BadRequest"), says)
	}
	c.refused(c.Post(send, aMail, rig.Header("Content-Type", "text/plain")), 415, "UnsupportedMediaType")
	assert.Empty(t, c.mails())
	c.Post("/emails:send", mailWith(`"replyTo": null, "fieldOfALaterVersion": 1`)).Is(202)
}

func TestMailMayHaveTenMegabytes(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	attach := func(n int) string {
		return mailWith(`"attachments": [{"name": "a", "contentType": "image/png", "contentInBase64": "` + strings.Repeat("A", n) + `"}]`)
	}
	c.Post(send, attach(10_000_000), once()).Is(202)
	require.Equal(t, 7_500_000, c.mails()[0].Attachments[0].Size)

	c.tamper = func(r *http.Request) { r.Header.Set("Expect", "100-continue") }
	c.refused(c.is(c.Post(send, attach(10<<20), once()), 413, rejected), 413, "RequestEntityTooLarge")
}
