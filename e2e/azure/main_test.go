// Package azure_test tests the Azure-compatible API of the built binary: by hand, and with Azure's own SDKs.
package azure_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/resources/outbox"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const (
	rooms = "/rooms?api-version=2025-03-13"
	send  = "/emails:send?api-version=2025-09-01"

	aMail = `{"senderAddress": "shop@example.com", "content": {"subject": "Hello"}, "recipients": {"to": [{"address": "to@example.org"}]}}`

	requestID = "Repeatability-Request-ID"
	firstSent = "Repeatability-First-Sent"
)

var contract = sync.OnceValue(func() *rig.Contract { return rig.MustLoad([]byte(azure.Spec())) })

// A tenant is a sandbox with a client that signs as Azure's SDKs do.
type tenant struct {
	*rig.Client
	box *rig.Sandbox
	key []byte
	// signedAt dates the signatures, if it is set. tamper changes a request once it is signed.
	signedAt time.Time
	tamper   rig.Option
}

func newTenant(t *testing.T) *tenant { return tenantOf(t, rig.Shared(t), "") }

func tenantOf(t *testing.T, server *rig.Server, settings string) *tenant {
	box := server.Sandbox(settings)
	encoded, ok := strings.CutPrefix(box.Env["COMMUNICATION_CONNECTION_STRING"], "endpoint="+server.URL+"/;accesskey=")
	require.True(t, ok)
	key, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	c := &tenant{box: box, key: key}
	c.Client = contract().Client(t, server.URL, "", c)
	return c
}

func (c *tenant) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	body, err := r.GetBody()
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	if _, err := io.Copy(digest, body); err != nil {
		return nil, err
	}
	date, hash := httpDate(time.Now()), base64.StdEncoding.EncodeToString(digest.Sum(nil))
	if !c.signedAt.IsZero() {
		date = httpDate(c.signedAt)
	}
	mac := hmac.New(sha256.New, c.key)
	mac.Write([]byte(r.Method + "\n" + r.URL.RequestURI() + "\n" + date + ";" + r.URL.Host + ";" + hash))
	r.Header.Set("X-Ms-Date", date)
	r.Header.Set("X-Ms-Content-Sha256", hash)
	r.Header.Set("Authorization", "HMAC-SHA256 SignedHeaders=x-ms-date;host;x-ms-content-sha256&Signature="+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	if c.tamper != nil {
		c.tamper(r)
	}
	return (&http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}).RoundTrip(r)
}

func httpDate(t time.Time) string { return t.UTC().Format(http.TimeFormat) }

// dated sets both repeatability headers.
func dated(id string, first time.Time) rig.Option {
	return func(r *http.Request) {
		r.Header.Set(requestID, id)
		r.Header.Set(firstSent, httpDate(first))
	}
}

// once is [dated] for a new request. Keep the option to repeat it.
func once() rig.Option { return dated(uuid.NewString(), time.Now()) }

// is requires a status and a Repeatability-Result, which is empty for none.
func (c *tenant) is(a *rig.Answer, status int, result string) *rig.Answer {
	c.T.Helper()
	require.Equal(c.T, result, a.Is(status).Header.Get("Repeatability-Result"))
	return a
}

type failure struct{ Code, Message string }

// refused requires an error with this status and code, and returns its message.
func (c *tenant) refused(a *rig.Answer, status int, code string) string {
	c.T.Helper()
	e := rig.As[struct{ Error failure }](a.Is(status)).Error
	require.Equal(c.T, code, e.Code, e.Message)
	require.Equal(c.T, code, a.Header.Get("X-Ms-Error-Code"))
	return e.Message
}

type room struct {
	ID                               string
	CreatedAt, ValidFrom, ValidUntil time.Time
	PSTNDialOutEnabled               bool
}

func (c *tenant) rooms() []room { return rig.Read[struct{ Value []room }](c.Client, rooms).Value }

func (c *tenant) mails() []outbox.Message {
	return rig.Read[struct{ Items []outbox.Message }](c.box.Admin, "/outbox").Items
}

// inFlight leaves a request running behind a 504, and returns what lets it finish.
func (c *tenant) inFlight(operation, path, body string, options ...rig.Option) (finish func()) {
	c.T.Helper()
	fault := c.box.Arm(operation, "error_during", `"delay_ms": 60000`)
	c.Post(path, body, options...).Is(http.StatusGatewayTimeout)
	return func() { c.box.Release(fault) }
}
