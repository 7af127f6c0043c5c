package stored_test

import (
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/testenv"
)

var newState = flag.String("write-state", "", "write testdata/`NAME`.state.json and NAME.json with this version")

// TestWriteASavedState adds a pair to testdata:
//
//	go test ./e2e/stored -run WriteASavedState -write-state state1
func TestWriteASavedState(t *testing.T) {
	if *newState == "" {
		t.Skip("it runs with -write-state")
	}
	stem := filepath.Join("testdata", *newState)
	require.NoFileExists(t, stem+".state.json", "a saved state is never written again")
	w := writeWorld(t, rig.Serve(t))
	require.NoError(t, os.WriteFile(stem+".state.json", []byte(w.export()), 0o644))
	w.Exchanges = portable(w.Exchanges)
	w.save(stem + ".json")
}

func TestEverySavedStateLoadsWhole(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*.state.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		state, err := os.ReadFile(path)
		require.NoError(t, err)
		c := imported(t, rig.Shared(t), string(state))
		covers(t, state, json.RawMessage(c.export()), path)
		c.expectWorld(readTranscript(t, strings.TrimSuffix(path, ".state.json")+".json"))
	}
}

func TestAWorldIsTheSameBytesInEveryDatabase(t *testing.T) {
	t.Parallel()
	w := writeWorld(t, rig.Serve(t, "--db="))
	state := w.export()
	requireEveryType(t, w, state)
	for name, database := range map[string]func(testing.TB) string{
		"memory":     func(testing.TB) string { return "" },
		"a file":     func(t testing.TB) string { return filepath.Join(t.TempDir(), "world.db") },
		"PostgreSQL": testenv.Postgres,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, "--db="+database(t))
			loaded := imported(t, server, state)
			copied := loaded.copied()
			server.Admin().Do(http.MethodPut, "/default/state", state).Is(http.StatusOK)
			assert.Equal(t, state, string(server.Admin().Get("/default/state").Body))
			for _, c := range []*caller{loaded, copied} {
				require.Equal(t, state, c.export())
				c.expectWorld(w.transcript)
			}
		})
	}
}

// requireEveryType fails once there is a type of resource that writeWorld does not make.
func requireEveryType(t *testing.T, w *writer, state string) {
	var saved struct{ Resources map[string]json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(state), &saved))
	have := append(slices.Collect(maps.Keys(saved.Resources)), "flavor", "mock_object") // no API changes the one, and e2e/daily saves the other
	var all []string
	for _, collection := range rig.Read[admin.CollectionList](w.server.Admin(), "/"+w.sandbox.ID+"/collections").Items {
		all = append(all, collection.Type)
	}
	require.ElementsMatch(t, all, have)
}

func TestAStateHoldsNoSecret(t *testing.T) {
	t.Parallel()
	w := writeWorld(t, rig.Shared(t))
	state := w.export()
	secrets := []string{w.sandbox.ID, w.sandbox.ProjectID, w.sandbox.Token, w.sandbox.Env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"], w.sandbox.Env["GREM_API_KEY"]}
	for _, e := range w.Exchanges {
		var answer struct {
			Secret, Key   string
			SigningSecret string `json:"signing_secret"`
		}
		require.NoError(t, json.Unmarshal(e.Answer, &answer))
		secrets = append(secrets, answer.Secret, answer.Key, answer.SigningSecret)
	}
	secrets = slices.DeleteFunc(secrets, func(s string) bool { return s == "" })
	require.Len(t, secrets, 9, "with those of a token, a service account, a channel and temporary URLs")
	for _, secret := range secrets {
		assert.NotContains(t, state, secret)
	}
}

func (c *caller) export() string {
	return string(c.server.Admin().Get("/" + c.sandbox.ID + "/state").Is(http.StatusOK).Body)
}

func imported(t *testing.T, server *rig.Server, state string) *caller {
	sandbox := server.Sandbox(``)
	sandbox.Import(state)
	return &caller{t: t, server: server, sandbox: sandbox.Sandbox}
}

// portable are the reads that another sandbox with the same state answers alike.
func portable(exchanges []exchange) []exchange {
	return slices.DeleteFunc(slices.Clone(exchanges), func(e exchange) bool {
		return e.Method != http.MethodGet || e.API == "admin" && e.Path != "/clock" || e.Header["Authorization"] != "" ||
			e.API == "ros" && !strings.Contains(e.Path, "Action=Get") && !strings.Contains(e.Path, "Action=List") ||
			strings.HasPrefix(e.Path, "/operations?") || e.Path == "/storage/temp-url-key"
	})
}

// expectWorld requires what another sandbox answered, before and after its running operations end.
func (c *caller) expectWorld(of transcript) {
	moved := func(exchanges []exchange) []exchange {
		exchanges = portable(exchanges)
		for i, e := range exchanges {
			exchanges[i].Answer = json.RawMessage(strings.ReplaceAll(string(e.Answer), of.Sandbox.ProjectID, c.sandbox.ProjectID))
		}
		return exchanges
	}
	c.expect(moved(of.Exchanges))
	c.advance(time.Minute)
	c.expect(moved(of.Later))
}
