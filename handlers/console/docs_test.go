package console_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
)

func TestEachSpecOnTheStartPageDownloadsWithoutAToken(t *testing.T) {
	s := start(t, onceplane.Config{AdminToken: "pa_admin"})
	links := s.get("/", "Authorization", "Bearer pa_admin").find(`href="([^"]+)\.yaml"`)
	assert.Equal(t, []string{"/docs/cloud", "/docs/admin", "/docs/azure", "/docs/ros", "/docs/grem"}, links)
	for _, link := range links {
		var document struct{ Paths map[string]json.RawMessage }
		require.NoError(t, json.Unmarshal([]byte(s.get(link+".json").body), &document), link)
		assert.NotEmpty(t, document.Paths, link)
		assert.Contains(t, s.get(link+".yaml").body, "openapi: 3.0.3", link)
	}
	assert.Equal(t, onceplane.Spec(), s.get("/openapi.yaml").body)
	assert.Equal(t, s.get("/docs/cloud.json").body, s.get("/openapi.json").body)
	assert.Equal(t, http.StatusOK, s.send(http.MethodHead, "/openapi.json", "").status)
}

func TestTheDocsHaveTheTokenOnlyWhereItIsNoSecret(t *testing.T) {
	for name, c := range map[string]struct {
		cfg  onceplane.Config
		want bool
	}{
		"local":                         {onceplane.Config{}, true},
		"local, with a chosen token":    {onceplane.Config{APIToken: "pc_mine"}, true},
		"guarded, with the known token": {onceplane.Config{AdminToken: "pa_admin"}, true},
		"guarded, with a chosen token":  {onceplane.Config{AdminToken: "pa_admin", APIToken: "pc_mine"}, false},
		"exposed":                       {onceplane.Config{PublicURL: "https://onceplane.example"}, false},
		"exposed, with the known token": {onceplane.Config{PublicURL: "https://onceplane.example", APIToken: "pc_local"}, false},
	} {
		s := start(t, c.cfg)
		page := s.get("/docs").body
		assert.Equal(t, c.want, strings.Contains(page, s.APIToken()), name)
		assert.Equal(t, c.want, strings.Contains(page, "gsk_"), name)
		assert.NotContains(t, page, "pa_admin", name)
	}
}
