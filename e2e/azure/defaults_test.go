package azure_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestOneRecipientOfAnyKindIsEnough(t *testing.T) {
	t.Parallel()
	const mail, one = `{"senderAddress": "shop@example.com", "content": {"subject": "Hello"}, "recipients": {%s}}`, `[{"address": "a@example.org"}]`
	c := newTenant(t)
	for _, recipients := range []string{`"cc": ` + one, `"to": [], "bcc": ` + one, `"to": null, "bcc": ` + one} {
		c.Post(send, fmt.Sprintf(mail, recipients)).Is(202)
	}
	for _, recipients := range []string{``, `"to": [], "cc": null, "bcc": []`} {
		assert.Contains(t, c.refused(c.Post(send, fmt.Sprintf(mail, recipients)), 400, "BadRequest"), "at least one address in to, cc or bcc")
	}

	mails := c.mails()
	require.Len(t, mails, 3)
	assert.Empty(t, mails[0].To)
	assert.Equal(t, []string{"a@example.org"}, mails[0].CC)
	assert.Equal(t, []string{"a@example.org"}, mails[1].BCC)
}

func TestARoomsDefaultsCountFromNow(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	c := tenantOf(t, rig.Shared(t), `{"frozen": true}`)
	now := rig.As[room](c.Post(rooms, "").Is(201)).CreatedAt
	from := func(offset time.Duration) *rig.Answer {
		return c.Post(rooms, fmt.Sprintf(`{"validFrom": %q}`, now.Add(offset).Format(time.RFC3339Nano)))
	}

	made := rig.As[room](from(30 * day).Is(201))
	assert.Equal(t, now.Add(180*day), made.ValidUntil)
	assert.Equal(t, now.Add(180*day), rig.As[room](from(-400*day).Is(201)).ValidUntil)
	assert.Contains(t, c.refused(from(181*day), 400, "BadRequest"), "180 days from now")

	c.box.Advance(day)
	reset := rig.As[room](c.patch("/rooms/"+made.ID, `{"validFrom": null, "validUntil": null}`).Is(200))
	assert.Equal(t, []time.Time{now.Add(day), now.Add(181 * day)}, []time.Time{reset.ValidFrom, reset.ValidUntil})
}

// The Java SDK sends and signs the host without its port.
func TestLinksLeadBackWhenHostHasNoPort(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	c := tenantOf(t, server, "")
	address := strings.TrimPrefix(server.URL, "http://")
	c.Base = "http://127.0.0.1"
	c.tamper = func(r *http.Request) { r.Host, r.URL.Host = "127.0.0.1", address }

	assert.Regexp(t, "^"+server.URL+"/emails/operations/", c.Post(send, aMail).Is(202).Header.Get("Operation-Location"))
	assert.Regexp(t, "^"+server.URL+"/rooms/", c.Post(rooms, "").Is(201).Header.Get("Location"))
}
