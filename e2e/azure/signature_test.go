package azure_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func inAuthorization(from, to string) rig.Option {
	return func(r *http.Request) {
		r.Header.Set("Authorization", strings.Replace(r.Header.Get("Authorization"), from, to, 1))
	}
}

func TestBadSignatureIsDeniedByThePartThatDiffers(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	for _, bad := range []struct {
		says   string
		tamper rig.Option
	}{
		{"no Authorization header", rig.Header("Authorization")},
		{"no Authorization header", rig.Header("Authorization", "Bearer "+c.box.Token)},
		{"SignedHeaders", inAuthorization(";host", "")},
		{"Signature must be", inAuthorization("Signature=", "Signature=!")},
		{"must be an HTTP date", rig.Header("X-Ms-Date")},
		{"x-ms-content-sha256 header", func(r *http.Request) { r.Body = io.NopCloser(strings.NewReader("[]")) }},
		{`POST\n/rooms?api-version=changed\n`, func(r *http.Request) { r.URL.RawQuery = "api-version=changed" }},
		{";localhost;", func(r *http.Request) { r.Host = "localhost" }},
		{"other text", rig.Header("X-Ms-Date", httpDate(time.Now().Add(-time.Minute)))},
	} {
		c.tamper = bad.tamper
		assert.Contains(t, c.refused(c.Post(rooms, "{}"), 401, "Denied"), bad.says)
	}
	c.tamper = nil
	assert.Contains(t, c.refused(c.Get(rooms+strings.Repeat("0", 5000)), 400, "BadRequest"), "4 KiB")
	assert.Empty(t, c.rooms())
	c.key[0]++
	assert.Contains(t, c.refused(c.Get(rooms), 401, "Denied"), "no sandbox's access key")
}

func TestSigningDateIsHeldAgainstRealTime(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.box.Advance(time.Hour)
	for off, status := range map[time.Duration]int{-16: 401, -14: 200, 14: 200, 16: 401, 60: 401} {
		c.signedAt = time.Now().Add(off * time.Minute)
		c.Get(rooms).Is(status)
	}
}

func TestOlderSDKsMaySignTheDateHeader(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.tamper = func(r *http.Request) {
		r.Header.Set("Date", r.Header.Get("X-Ms-Date"))
		r.Header.Del("X-Ms-Date")
		inAuthorization("x-ms-date", "date")(r)
	}
	c.Get(rooms).Is(200)
}

func TestAccessKeyPicksItsSandboxForAsLongAsThatExists(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	var tenants []*tenant
	var callers sync.WaitGroup
	for n := range 6 {
		c := tenantOf(t, server, "")
		tenants = append(tenants, c)
		for range n {
			callers.Go(func() {
				_, err := c.Try(http.MethodPost, rooms, "{}")
				assert.NoError(t, err)
			})
		}
	}
	callers.Wait()
	for n, c := range tenants {
		assert.Len(t, c.rooms(), n)
	}
	tenants[1].box.Admin.Post("/reset", "")
	assert.Empty(t, tenants[1].rooms())
	tenants[2].box.Admin.Do(http.MethodDelete, "", "").Is(204)
	tenants[2].refused(tenants[2].Get(rooms), 401, "Denied")
}
