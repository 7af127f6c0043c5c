package console_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
)

// signIn returns the session's cookie, as a header's name and value.
func (s site) signIn() []string {
	cookie, err := http.ParseSetCookie(s.post("/console/sign-in", "token="+s.AdminToken()).header.Get("Set-Cookie"))
	require.NoError(s.t, err)
	return []string{"Cookie", cookie.Name + "=" + cookie.Value}
}

func TestASessionEndsOnlyWithItsOwnSignOutOrANewToken(t *testing.T) {
	cfg := onceplane.Config{AdminToken: "pa_admin", PublicURL: "http://localhost:1", DB: filepath.Join(t.TempDir(), "state.db")}
	s := start(t, cfg)
	ended := s.signIn()
	kept := s.signIn()
	assert.Equal(t, http.StatusSeeOther, s.post("/console/sign-out", "", ended...).status)
	assert.Equal(t, http.StatusSeeOther, s.post(controls, "do=reset", kept...).status)
	require.NoError(t, s.Close())

	s = start(t, cfg)
	assert.Equal(t, http.StatusUnauthorized, s.get("/", ended...).status)
	assert.Equal(t, http.StatusOK, s.get("/", kept...).status)
	require.NoError(t, s.Close())

	cfg.AdminToken = "pa_another"
	assert.Equal(t, http.StatusUnauthorized, start(t, cfg).get("/", kept...).status)
}
