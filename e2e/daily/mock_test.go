package daily_test

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/onceplanetest"
)

const hosting = "testdata/hosting.yaml"

// A user has a sandbox, and a client of the mock or the upstream in it.
type user struct {
	shell
	api *rig.Client
}

func newUser(t *testing.T, server *rig.Server, settings string) user {
	s := server.Sandbox(settings)
	return user{shell{s, t}, &rig.Client{T: t, Base: s.Env["ONCEPLANE_API_URL"], HTTP: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}}
}

// make returns the path of a new object.
func (u user) make(list, body string) string {
	u.t.Helper()
	return list + "/" + strings.Trim(string(rig.As[struct{ ID json.RawMessage }](u.api.Post(list, body, rig.NewKey()).Is(http.StatusCreated)).ID), `"`)
}

func (u user) status(path string) string {
	return rig.Read[struct{ Status string }](u.api, path).Status
}

func TestAMocksWorldIsSavedCopiedAndGoesOn(t *testing.T) {
	t.Parallel()
	source := newUser(t, rig.Serve(t, "--db=", "--spec", hosting), `{"frozen": true, "operation_delay_ms": 1000}`)
	web := source.make("/servers", `{"name": "<web> 東京", "cores": 2, "labels": {"team": "db"}}`)
	source.make(web+"/backups", `{"name": "nightly"}`)
	source.api.Do(http.MethodPatch, "/account", `{"company": "Example"}`).Is(http.StatusOK)
	source.exits(0, "advance", "1s")
	late := source.make("/servers", `{"name": "late"}`)
	state, list := source.exits(0, "state", "export"), string(source.api.Get("/servers").Body)

	for name, database := range map[string]func(testing.TB) string{
		"memory":     func(testing.TB) string { return "" },
		"a file":     func(t testing.TB) string { return filepath.Join(t.TempDir(), "world.db") },
		"PostgreSQL": testenv.Postgres,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, "--db="+database(t), "--spec", hosting)
			loaded := newUser(t, server, `{"name": "loaded"}`)
			loaded.exits(0, "state", "import", writeFile(t, state))
			for _, u := range []user{newUser(t, server, `{"from": "loaded"}`), loaded} { // the copy's changes must not reach loaded
				require.Equal(t, state, u.Export())
				assert.Equal(t, list, string(u.api.Get("/servers").Body))
				assert.Equal(t, "starting", u.status(late))
				u.exits(0, "advance", "1s")
				assert.Equal(t, "running", u.status(late))

				assert.Len(t, u.rows("ls", "backups"), 2)
				u.api.Do(http.MethodDelete, web, "").Is(http.StatusNoContent)
				assert.Equal(t, []string{"COLLECTION SERVICE COUNT", "mock_objects mock 2", "/servers mock 1"}, u.rows("ls"), "the backup goes with its server")
			}
		})
	}
}

// The file is never written again: later versions must load it.
func TestAMocksSavedStateOfFormat1Loads(t *testing.T) {
	t.Parallel()
	u := newUser(t, rig.Serve(t, "--spec", hosting), "")
	u.Import(rig.ReadFile(t, "testdata/hosting.state.json"))
	type server struct{ Name, Status string }
	servers := func() []server { return rig.Read[struct{ Servers []server }](u.api, "/servers").Servers }

	assert.Equal(t, []server{{"web", "running"}, {"late", "starting"}}, servers())
	assert.JSONEq(t, `{"company": "Example"}`, string(u.api.Get("/account").Body))
	assert.Contains(t, u.exits(0, "ls", "backups"), "nightly")
	u.exits(0, "advance", "1s")
	assert.Equal(t, []server{{"web", "running"}, {"late", "running"}}, servers())
}

const aServer = `{"format": 1, "resources": {"mock_object": [
	{"id": "/servers/7", "list": "/servers", "status": "active", "value": {"id": 7, "name": "web", "cores": 2}},
	{"id": "/servers/7/backups/b", "list": "/servers/7/backups", "status": "active", "owner": "/servers/7", "value": {}}]}}`

func TestAMocksStateIsHeldAgainstItsSpec(t *testing.T) {
	t.Parallel()
	u := newUser(t, rig.Serve(t, "--spec", hosting), "")
	u.Import(aServer)
	before := u.Export()
	assert.JSONEq(t, `{"id": 7, "name": "web", "cores": 2}`, string(u.api.Get("/servers/7").Body))

	for text, why := range map[string]string{
		edit(t, aServer, `"cores": 2`, `"cores": "two"`):                                                "0.value.cores: on line 2, must be an integer",
		edit(t, aServer, `"cores": 2`, `"cores": 0`):                                                    "0.value.cores: on line 2, must be at least 1",
		edit(t, aServer, `"cores": 2`, `"labels": {"team": 1}`):                                         "0.value.labels.team: on line 2",
		edit(t, aServer, `"id": 7`, `"id": 8`):                                                          `0.value.id: on line 2, must be "7"`,
		edit(t, aServer, `"owner": "/servers/7"`, `"owner": "/servers/8"`):                              "1.owner: on line 3",
		edit(t, aServer, `"list": "/servers",`, `"list": "/servers", "owner": "/servers/7/backups/b",`): "0.owner: on line 2, must come earlier",
		edit(t, aServer, `"value": {}`, `"value": []`):                                                  "1.value: on line 3",
		strings.ReplaceAll(aServer, "/servers", "/servrs"):                                              `0.list: on line 2, there is no list in the spec "/servrs"; did you mean /servers?`,
	} {
		assert.Contains(t, u.refuses("state", "import", writeFile(t, text)), "resources.mock_object."+why)
	}
	assert.Equal(t, before, u.Export())
}

func TestACheckAndAGoTestStartAMockFromAState(t *testing.T) {
	t.Parallel()
	path := writeFile(t, aServer)
	cloud := onceplanetest.Start(t, onceplanetest.Spec(hosting), onceplanetest.StateFile(path))
	(&rig.Client{T: t, Base: cloud.APIURL, HTTP: http.DefaultClient}).Get("/servers/7").Is(http.StatusOK)
	assert.Equal(t, 1, cloud.Contract().Called)

	testenv.Program(t, "curl")
	for grep, outcome := range map[string]string{`'"web"'`: "recovered", "-v " + wire.NewMember: "brittle"} {
		script := `curl -sf -X POST $ONCEPLANE_API_URL/servers/7/reboot && curl -sf $ONCEPLANE_API_URL/servers/7 | grep -q ` + grep
		result, report := rig.Check[struct{ Runs []struct{ Outcome string } }](t, []string{"sh", "-c", script}, "--spec", hosting, "--state", path, "--fault=new_fields")
		assert.Equal(t, []struct{ Outcome string }{{outcome}}, report.Runs)
		assert.Contains(t, result.Stdout, "called 2 of 11 operations, and had 1 violation")
	}
}

func TestTheCommandsWorkOnAMock(t *testing.T) {
	t.Parallel()
	u := newUser(t, rig.Serve(t, "--spec", hosting), `{"operation_delay_ms": 0}`)
	assert.Equal(t, []string{"ID STATUS VERSION CREATED NAME"}, u.rows("ls", "servers"))
	web := u.make("/servers", `{"name": "web"}`)
	backup := u.make(web+"/backups", `{"name": "nightly"}`)
	u.exits(0, "fault", "addVolume", "drop_after")
	u.api.Lose("/volumes", `{"name": "data"}`)
	volume := u.make("/volumes", `{"name": "data"}`)

	assert.Equal(t, []string{"COLLECTION SERVICE COUNT", "mock_objects mock 4", "/servers mock 1", web + "/backups mock 1", "/volumes mock 2"}, u.rows("ls"))
	for name, last := range map[string]string{
		"servers": web + " running", "/servers/": web, "/v1/servers": web, web + "/backups": backup, "backups": backup,
		"volumes": volume + " -", "mock_objects": volume + " -", // a volume has no status
	} {
		rows := u.rows("ls", name)
		assert.Regexp(t, "^"+last+" ", rows[len(rows)-1], name)
	}
	assert.Contains(t, u.refuses("ls", "/servrs"), "did you mean /servers?")
	assert.Equal(t, []string{"rebootServer"}, u.completes("fault rebootS"))
	assert.Equal(t, []string{"/volumes"}, u.completes("ls /vol"))

	assert.Contains(t, u.rows("journal")[3], "addVolume executed 201 dropped drop_after")
	assert.Contains(t, u.exits(1, "verdict"), "unsafe-retry on addVolume")
	u.exits(0, "reset")
	u.api.Get(web).Is(http.StatusNotFound)
}
