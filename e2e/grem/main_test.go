// Package grem_test tests the GREM-compatible API of the built binary.
package grem_test

import (
	"encoding/json"
	"net/http"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/grem"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const (
	express = "/valuation/express"
	report  = "/valuation/report"

	aFlat  = `{"propertyCategory": "apartment", "addressText": "1 Example Street", "totalArea": 64}`
	aHouse = `{"propertyCategory": "house", "addressText": "2 Example Street", "totalArea": 120.5}`
)

var (
	contract = sync.OnceValue(func() *rig.Contract { return rig.MustLoad([]byte(grem.Spec())) })
	asJob    = rig.Header("Prefer", "respond-async")
)

// An account is a sandbox with a frozen clock, and a client that has its API key.
type account struct {
	*rig.Client
	box *rig.Sandbox
}

func newAccount(t *testing.T) *account { return accountOf(t, rig.Shared(t), 0) }

func accountOf(t *testing.T, server *rig.Server, jobsTake time.Duration) *account {
	settings, err := json.Marshal(struct {
		Frozen bool  `json:"frozen"`
		Delay  int64 `json:"operation_delay_ms"`
	}{true, jobsTake.Milliseconds()})
	require.NoError(t, err)
	box := server.Sandbox(string(settings))
	client := contract().Client(t, server.URL+"/api/v1", box.Env["GREM_API_KEY"], &http.Transport{DisableKeepAlives: true})
	return &account{box: box, Client: client}
}

type work struct {
	ID, Status, Tool, Code string
	ConfirmedAt            time.Time
	Result                 struct {
		Placeholder bool
		InputDigest string
		Value       int
	}
}

func idOf(a *rig.Answer) string { return rig.As[struct{ ID string }](a).ID }

func (c *account) charges() int { return c.Count("/charges") }

// refused requires an error with this status and title, and returns its detail.
func (c *account) refused(a *rig.Answer, status int, title string) string {
	c.T.Helper()
	p := rig.As[struct{ Title, Detail string }](a.Is(status))
	require.Equal(c.T, title, p.Title, p.Detail)
	return p.Detail
}

func (c *account) reportConflicts(key rig.Option) {
	c.T.Helper()
	c.refused(c.Post(report, aFlat, key), 409, "idempotency_conflict")
}

func (c *account) timeOut(operation, path string, options ...rig.Option) {
	c.T.Helper()
	c.box.Arm(operation, "provider_timeout")
	c.refused(c.Post(path, aFlat, options...), 502, "provider_error")
}
