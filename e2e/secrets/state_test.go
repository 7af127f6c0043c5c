package secrets_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/secret/secrettest"
)

const newUser = `{"name": "ann", "age": 30, "door_code": "shown", "phrase": "{token}", "answer": "{token}", ` +
	`"logins": [{"site": "shop", "word": "{token}"}], "password": "{token}", "colour": "red"}`

func TestAnExportHasNoSecretThatNoResponseShows(t *testing.T) {
	t.Parallel()
	p := secrettest.New(3)
	server := rig.Serve(t, "--api-addr=127.0.0.1:0", "--spec", shop)
	source := server.Sandbox("")
	apiOf(t, source).Post("/users", p.Plant(newUser)).Is(http.StatusCreated)

	state := source.Export()
	assert.Empty(t, p.Leaks(state))
	assert.Contains(t, state, `"colour": "red"`)
	loaded := server.Sandbox("")
	loaded.Import(state)
	assert.JSONEq(t, string(apiOf(t, source).Get("/users").Body), string(apiOf(t, loaded).Get("/users").Body))
}

func TestWhatAServerExportedItImportsAfterItsSpecHasChanged(t *testing.T) {
	t.Parallel()
	for old, changed := range map[string]string{"age: {type: integer}": "age: {type: boolean}", "/users": "/people"} {
		p := secrettest.New(4)
		dir := t.TempDir()
		serve := func(spec string) *rig.Server {
			return rig.Serve(t, "--api-addr=127.0.0.1:0", "--db", filepath.Join(dir, "shop.db"), "--spec", spec)
		}
		server := serve(shop)
		s := server.Sandbox("")
		apiOf(t, s).Post("/users", p.Plant(newUser)).Is(http.StatusCreated)
		before := s.Export()
		server.Stop(syscall.SIGTERM)

		spec := filepath.Join(dir, "changed.yaml")
		rig.WriteFile(t, spec, strings.ReplaceAll(rig.ReadFile(t, shop), old, changed))
		server = serve(spec)
		after := string(server.Admin().Get("/" + s.ID + "/state").Is(http.StatusOK).Body)
		assert.Empty(t, p.Leaks(after))

		s = server.Sandbox("")
		for _, state := range []string{before, strings.ReplaceAll(after, "\n", "\r\n")} {
			s.Import(state)
			assert.Contains(t, s.Export(), `"age": 30`)
		}
		edited := strings.Replace(after, `"age": 30`, `"age": 31`, 1)
		server.Admin().Do(http.MethodPut, "/"+s.ID+"/state", edited).Is(http.StatusUnprocessableEntity)
	}
}
