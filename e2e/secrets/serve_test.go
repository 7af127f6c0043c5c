package secrets_test

import (
	"html"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/secret/secrettest"
)

func TestNothingThatAServerShowsHasASecretOfItsTraffic(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"proxy", "proxy with a spec", "mock"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p := secrettest.New(1)
			upstream := "--upstream=" + echoingServer(t, p.Plant(`"access_token": "{token}"`))
			flags := map[string][]string{"proxy": {upstream}, "proxy with a spec": {upstream, "--spec", shop}, "mock": {"--spec", shop}}
			server := rig.Serve(t, append(flags[kind], "--api-addr=127.0.0.1:0", "--log-level=debug")...)
			s := server.Sandbox("")
			sendSecrets(apiOf(t, s), p)

			shown := allThatIsShown(t, server, s)
			for place, text := range shown {
				assert.Empty(t, p.Leaks(text), place)
			}
			assert.Contains(t, shown["journal"], strings.ReplaceAll(secrettest.Ordinary, `"`, `\"`))
			assert.Contains(t, shown["log"], "/users")
			if kind == "mock" {
				assert.Contains(t, shown["resources?collection=users"], `"name":"ann of ***"`)
				assert.Contains(t, shown["console state"], "/key/***")
			}
		})
	}
}

func sendSecrets(api *rig.Client, p *secrettest.Planter) {
	key := p.Plant("{token}")
	credentials := []rig.Option{rig.Header("X-Api-Key", key), rig.Header("Authorization", p.Plant("Bearer {token}"))}
	bodies := append(p.PlantEach(secrettest.JSONBodies()), secrettest.Ordinary, `{"name": "ann of `+key+`"}`, p.Plant(`{"cvv": "{token}"}`))
	for _, body := range bodies {
		api.Post("/users", body, append(credentials, rig.NewKey())...)
	}
	for _, body := range p.PlantEach(secrettest.OtherBodies()) {
		api.Post("/users", body, rig.Header("Content-Type", "text/plain"))
	}
	for _, path := range append(p.PlantEach(secrettest.Paths()), "/users/"+key, p.Plant("/key/{token}{token}{token}{token}{token}")) {
		for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPost, http.MethodPost, http.MethodDelete} {
			api.Do(method, path, `{}`, append(credentials, rig.NewKey())...)
		}
	}
}

var consoleLink = regexp.MustCompile(`href="/console/\w+/((?:resource|state)\?[^"#]*)`)

// allThatIsShown returns the log, the admin API's lists, the console's pages, and the pages of the objects that those link to.
func allThatIsShown(t *testing.T, server *rig.Server, s *rig.Sandbox) map[string]string {
	client := &rig.Client{T: t, Base: server.URL, HTTP: http.DefaultClient}
	shown := map[string]string{"log": server.Log(), "metrics": string(client.Get("/_onceplane/metrics").Is(http.StatusOK).Body)}
	for _, list := range []string{"journal", "verdict", "contract", "keys", "collections", "fault-choices", "resources?collection=mock_objects", "resources?collection=users"} {
		shown[list] = string(client.Get("/_onceplane/sandboxes/" + s.ID + "/" + list).Body)
	}
	pages := []string{"timeline", "state", "keys", "operations", "topology", "contract", "controls", "find?q=ord_1", "state?type=/users"}
	for _, entry := range s.Journal() {
		pages = append(pages, "timeline?request="+strconv.FormatInt(entry.Seq, 10))
	}
	for i := 0; i < len(pages); i++ {
		text := string(client.Get("/console/" + s.ID + "/" + pages[i]).Body)
		shown["console "+pages[i]] = html.UnescapeString(text)
		for _, link := range consoleLink.FindAllStringSubmatch(text, -1) {
			if page := html.UnescapeString(link[1]); !slices.Contains(pages, page) {
				pages = append(pages, page)
			}
		}
	}
	return shown
}

func TestNoErrorAndNoGreetingRepeatsASecretOfTheFlags(t *testing.T) {
	t.Parallel()
	p := secrettest.New(2)
	for _, flag := range p.PlantEach([]string{
		"--spec=https://u:{token}@shop.test/api.yaml",
		"--state=https://shop.test/state?token={token}",
		"--public-url=http://shop.test/?token={token}",
		"--upstream=http://u:{token}@127.0.0.1:port",
		"--db=postgres://u:{token}@127.0.0.1:port/shop",
		"--operation-delay=sk_live_{token}",
	}) {
		result := rig.Run(t, "serve", "--addr=127.0.0.1:0", flag)
		assert.Contains(t, result.Stderr, "error")
		assert.Empty(t, p.Leaks(result.Stdout+result.Stderr))
	}
	hook := echoingServer(t, `"a": 1`) + "/api/webhooks/1/"
	server := rig.Serve(t, "--api-addr=127.0.0.1:0", "--upstream", hook+p.Plant("{token}"))
	assert.Empty(t, p.Leaks(server.Greeting))
	assert.Contains(t, server.Greeting, hook+"***")
}
