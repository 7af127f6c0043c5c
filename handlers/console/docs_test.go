package console_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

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

func TestEachSpecNamesThePublicURLAsItsServer(t *testing.T) {
	const public = "https://onceplane.example/lab"
	s := start(t, onceplane.Config{PublicURL: public + "/"})
	for _, path := range []string{"/openapi", "/docs/cloud", "/docs/admin", "/docs/azure", "/docs/ros", "/docs/grem"} {
		for _, format := range []string{".yaml", ".json"} {
			var document struct{ Servers []struct{ URL string } }
			require.NoError(t, yaml.Unmarshal([]byte(s.get(path+format).body), &document), path)
			assert.Equal(t, []struct{ URL string }{{public}}, document.Servers, path+format)
		}
	}
}

func TestEachErrorOfASpecHasAnExampleOfItsOwnStatus(t *testing.T) {
	s := start(t, onceplane.Config{})
	for _, name := range []string{"cloud", "admin"} {
		document, err := openapi3.NewLoader().LoadFromData([]byte(s.get("/docs/" + name + ".json").body))
		require.NoError(t, err)
		for _, item := range document.Paths.Map() {
			for _, op := range item.Operations() {
				for status, response := range op.Responses.Map() {
					if media := response.Value.Content["application/problem+json"]; media != nil {
						pattern := strings.NewReplacer("X", ".", "default", "5..").Replace(status)
						assert.Regexp(t, "status:"+pattern, fmt.Sprint(media.Example), "%s %s", op.OperationID, status)
					}
				}
			}
		}
	}
}

func TestTheDocsOpenAnotherSandboxOnlyToWhoeverMaySeeTheConsole(t *testing.T) {
	s := start(t, onceplane.Config{AdminToken: "pa_admin"})
	admin := []string{"Authorization", "Bearer pa_admin"}
	home := s.post("/console/sandboxes", "", admin...).header.Get("Location")
	id := strings.TrimPrefix(home, "/?sandbox=")
	page := s.get(home, admin...)
	token, project := page.find(`ONCEPLANE_TOKEN=(\S+)`)[0], page.find(`ONCEPLANE_PROJECT=(\S+)`)[0]
	assert.Contains(t, s.get("/docs?sandbox="+id, admin...).body, token)
	assert.NotRegexp(t, "pc_|"+project, s.get("/docs?sandbox="+id).body)

	read := s.get("/api/v1/scopes/"+project+"/volume/volumes", "Authorization", "Bearer "+token)
	outcome := "/docs/outcome?sandbox=" + id + "&request_id=" + read.header.Get("X-Request-Id")
	assert.JSONEq(t, `{"seq": 1, "outcome": "read"}`, s.get(outcome, admin...).body)
	assert.Equal(t, http.StatusNotFound, s.get(outcome).status)
}
