package daily_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

func TestFaultArmsListsAndDisarms(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	assert.Contains(t, s.exits(0, "fault"), "No fault is armed")
	s.exits(0, "fault", "createVolume", "drop_after", "--times", "2")
	s.exits(0, "fault", "*", "error_during", "--skip=3", "--status=502", "--retry-after=0", "--delay=1.5s")
	s.Cloud.Lose(volumes, aVolume, rig.NewKey())

	assert.Equal(t, []string{
		"OPERATION KIND HITS HELD SETTINGS",
		"createVolume drop_after 1/2 0 -",
		"* error_during 0/1 0 --skip 3 --status 502 --retry-after 0 --delay 1.5s",
	}, s.rows("fault"))
	s.sameAs("/faults", 0, "fault")

	s.exits(0, "fault", "--clear")
	s.Cloud.Create(volumes, aVolume)
}

// hold starts a create, and returns once a fault holds it. The function waits for its status.
func (s shell) hold() (status func() int) {
	fault := decode[admin.Fault](s.t, s.exits(0, "fault", "createVolume", "hold", "--json"))
	answered := make(chan int, 1)
	go func() {
		defer close(answered)
		if answer, err := s.Cloud.Try(http.MethodPost, volumes, aVolume, rig.Key("held")); err == nil {
			answered <- answer.Status
		}
	}()
	s.Admin.Get("/faults/" + fault.ID + "?wait_for_hits=1").Is(http.StatusOK)
	return func() int { return <-answered }
}

func TestJournalShowsWhatTheServerDidAndWhatTheClientGot(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	s.Arm("createVolume", "drop_after")
	s.Cloud.Lose(volumes, aVolume, rig.Key("one"))
	s.Cloud.Post(volumes, aVolume, rig.Key("one"))
	s.Cloud.Get(volumes)

	assert.Regexp(t, `^# TIME OPERATION SERVER CLIENT FAULT KEY
1 \S+ createVolume executed 202 dropped drop_after one
2 \S+ createVolume replayed 202 202 - one
3 \S+ listVolumes read 200 200 - -$`, strings.Join(s.rows("journal"), "\n"))
	s.sameAs("/journal", 0, "journal")
	s.sameAs("/journal?key=one", 0, "journal", "--key=one")
	s.sameAs("/journal?operation=listVolumes", 0, "journal", "--operation=listVolumes")

	s.exits(0, "journal", "--clear")
	assert.Empty(t, s.Journal())
	assert.Equal(t, 1, s.Cloud.Count(volumes))
}

func TestFollowPrintsEachRequestOnceWhenItHasEnded(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	cmd := s.command("journal", "--follow", "--json")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(stdout)
	next := func() string {
		require.True(t, lines.Scan())
		e := decode[admin.Entry](t, lines.Text())
		return fmt.Sprint(e.Operation, " ", e.Status)
	}

	status := s.hold()
	s.Cloud.Get(volumes)
	assert.Equal(t, "listVolumes 200", next())
	s.exits(0, "fault", "--release")
	assert.Equal(t, http.StatusAccepted, status())
	assert.Equal(t, "createVolume 202", next())

	for _, args := range [][]string{{"reset"}, {"journal", "--clear"}, {"state", "import", worldFile}} {
		s.exits(0, args...)
		s.Cloud.Get(volumes + "/absent")
		assert.Equal(t, "getVolume 404", next(), "after %s", args)
	}

	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.False(t, lines.Scan(), lines.Text())
	assert.NoError(t, cmd.Wait())
}

func TestVerdictExitsByItsResult(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	assert.Regexp(t, `(?s)^INCONCLUSIVE\n.*the journal is empty`, s.exits(2, "verdict"))
	s.sameAs("/verdict", 2, "verdict")

	s.Cloud.Create(volumes, `{"name": "first", "size_gb": 1}`)
	assert.Equal(t, "PASS\n\nThis pass rests on exact counts.\n", s.exits(0, "verdict"))
	s.sameAs("/verdict", 0, "verdict")

	s.Arm("createVolume", "drop_after")
	s.Cloud.Lose(volumes, aVolume, rig.NewKey())
	s.Cloud.Create(volumes, aVolume)
	assert.Regexp(t, `(?s)^FAIL\n\nerror: key-changed-on-retry on createVolume \(#2 and #3\).*Fix: `, s.exits(1, "verdict"))
	s.sameAs("/verdict", 1, "verdict")
	assert.Contains(t, s.exits(0, "verdict", "--ignore=key-changed-on-retry:createVolume"), "ignored: key-changed-on-retry")
}

func TestContractExitsOneOnAViolation(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	s.Cloud.Get(volumes)
	assert.Equal(t, []string{"1 of 145 operations called, 0 violations", "", "OPERATION API CALLS STATUSES", "listVolumes cloud 1 200"}, s.rows("contract"))
	assert.Contains(t, s.rows("contract", "--all"), "createVolume cloud 0 -")

	s.Cloud.Get(volumes + "?limt=1")
	assert.Contains(t, s.exits(1, "contract"), "unknown-parameter on listVolumes, by the client (#2)\n  There is no parameter \"limt\"; did you mean limit?\n")
	s.sameAs("/contract", 1, "contract")
}

func TestLsCountsCollectionsAndListsOneWhole(t *testing.T) {
	t.Parallel()
	s := newShell(t, `{"operation_delay_ms": 0}`)
	assert.Equal(t, []string{"The sandbox has no resources."}, s.rows("ls"))
	id := s.Cloud.Create(volumes, `{"name": "東京 \u001b[2J\tdata", "size_gb": 1}`)

	assert.Equal(t, []string{"COLLECTION SERVICE COUNT", "volumes volume 1"}, s.rows("ls"))
	s.sameAs("/collections", 0, "ls")
	assert.Regexp(t, `^`+id+` available 2 \S+ 東京 \\\w+\[2J\\tdata$`, s.rows("ls", "volumes")[1], "a name cannot steer the terminal")
	s.sameAs("/resources?collection=volumes", 0, "ls", "Volume")

	many := make([]string, 1500)
	for i := range many {
		many[i] = fmt.Sprintf(`{"id": "bucket-%d", "name": "bucket-%[1]d", "status": "active"}`, i)
	}
	s.Import(`{"format": 1, "resources": {"bucket": [` + strings.Join(many, ",") + `]}}`)
	assert.Len(t, s.rows("ls", "buckets"), 1+len(many))
}

func TestAdvanceEndsOperationsAndResetEmpties(t *testing.T) {
	t.Parallel()
	s := newShell(t, `{"frozen": true, "operation_delay_ms": 86400000}`)
	s.Cloud.Create(volumes, aVolume)
	before := rig.Read[admin.Clock](s.Admin, "/clock").Now

	assert.Contains(t, s.exits(0, "advance", "23h"), before.Add(23*time.Hour).Format(time.RFC3339))
	assert.Contains(t, s.rows("ls", "volumes")[1], " creating ")
	s.sameAs("/clock", 0, "advance", "2h")
	assert.Contains(t, s.rows("ls", "volumes")[1], " available ")

	s.sameAs("", 0, "reset")
	assert.Zero(t, s.Cloud.Count(volumes))
}

func TestStateGoesThroughAFileAndAPipe(t *testing.T) {
	t.Parallel()
	first, second, world := newShell(t, ""), newShell(t, ""), rig.ReadFile(t, worldFile)
	first.sameAs("", 0, "state", "import", writeFile(t, world))
	saved := first.exits(0, "state", "export")
	assert.Equal(t, first.Export(), saved)

	piped := second.command("state", "import", "-")
	piped.Stdin = strings.NewReader(saved)
	assert.Equal(t, rig.Result{Stdout: "The state is loaded.\n"}, rig.Finish(t, piped))
	assert.Equal(t, saved, second.Export())
}

func TestANameWorksWhereverAnIDDoes(t *testing.T) {
	t.Parallel()
	s := shell{rig.Serve(t).Sandbox(`{"name": "base"}`), t}
	s.Cloud.Create(volumes, aVolume)
	env := decode[map[string]string](t, s.exits(0, "env", "--new", "--name=pr-7", "--from=base", "--json"))
	assert.Equal(t, env, decode[map[string]string](t, s.exits(0, "env", "--sandbox=pr-7", "--json")))
	assert.NotEqual(t, s.ID, env["ONCEPLANE_SANDBOX"])

	s.exits(0, "reset") // the variable names base, and the flag wins over it
	assert.Contains(t, s.rows("ls", "--sandbox=pr-7"), "volumes volume 1")

	for name, why := range map[string]string{"pr-7": "already", "default": "those are ids", s.ID: "those are ids", "a/b": "name"} {
		assert.Contains(t, rig.Finish(t, s.command("env", "--new", "--name", name)).Stderr, why)
	}
	s.exits(0, "reset", "--delete", "--sandbox=pr-7")
	s.exits(0, "env", "--new", "--name=pr-7")
}

func TestTheVariablesOfOtherCommandsChangeNothing(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	for _, name := range []string{"JSON", "NAME", "FROM", "OPERATION", "IGNORE", "SKIP", "KEY", "DELETE", "CLEAR"} {
		s.Env["ONCEPLANE_"+name] = "report.json"
	}
	s.Cloud.Create(volumes, aVolume)
	assert.Equal(t, "PASS\n\nThis pass rests on exact counts.\n", s.exits(0, "verdict"))
	assert.Len(t, s.rows("journal"), 2)
	assert.Contains(t, s.rows("fault", "createVolume", "drop_after"), "createVolume drop_after 0/1 0 -")
	assert.Contains(t, s.exits(0, "env"), "export ONCEPLANE_SANDBOX=default\n")
}

var everyCommand = [][]string{
	{"fault"}, {"journal"}, {"journal", "--follow"}, {"verdict"}, {"contract"}, {"ls"}, {"advance", "1s"}, {"reset"},
	{"state", "export"}, {"state", "import", worldFile},
}

func TestEveryCommandExitsTwoAndSaysWhyItCannotDoItsJob(t *testing.T) {
	t.Parallel()
	locked, stopped := rig.Serve(t, "--admin-token=letmein"), rig.Serve(t)
	stopped.Stop(os.Interrupt)
	stranger := func(body string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		t.Cleanup(server.Close)
		return server.URL
	}
	s := newShell(t, "")
	for _, args := range everyCommand {
		for flag, why := range map[string]string{
			"--sandbox=absent":              `There is no sandbox "absent"`,
			"--url=" + locked.URL:           "ONCEPLANE_ADMIN_TOKEN",
			"--url=" + stopped.URL:          "no server answers",
			"--url=" + stranger("<html>"):   "not as Onceplane does",
			"--url=" + stranger(`{"ok":1}`): "not as Onceplane does",
		} {
			assert.Contains(t, s.refuses(append(args, flag)...), why, args)
		}
		assert.Contains(t, s.exits(0, append(args, "--help")...), "--json")
	}
	s.Env["ONCEPLANE_ADMIN_TOKEN"] = "letmein"
	s.exits(0, "ls", "--sandbox=default", "--url", strings.TrimPrefix(locked.URL, "http://")+"/")
}

func TestAMistypedCommandNamesItsMistake(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	for line, why := range map[string]string{
		"fault creatVolume drop_after":             "did you mean createVolume",
		"fault createVolume dropafter":             "did you mean drop_after?",
		"fault createVolume":                       "a kind of fault",
		"fault createVolume drop_after --times=0":  "at least 1",
		"fault createVolume drop_after --delay=1s": "delay",
		"journal --operation=creatVolume":          "did you mean createVolume",
		"verdict --ignore=key-changd-on-retry":     "did you mean key-changed-on-retry",
		"ls volums":                                "did you mean volumes?",
		"advance 2d":                               "write days as hours",
		"state import absent.json":                 "absent.json",
		"env --name=pr-7":                          "need --new",
	} {
		assert.Contains(t, s.refuses(strings.Fields(line)...), why, line)
	}
	assert.Empty(t, rig.Read[admin.FaultList](s.Admin, "/faults").Items)
}

// completes returns what a shell is offered for a line.
func (s shell) completes(line string) []string {
	cmd := s.command()
	cmd.Env = append(cmd.Env, "COMP_LINE=onceplane "+line)
	return strings.Fields(rig.Finish(s.t, cmd).Stdout)
}

func TestAShellCompletesWhatTheServerHas(t *testing.T) {
	t.Parallel()
	s := newShell(t, `{"name": "to-complete"}`)
	for line, want := range map[string]string{
		"verd": "verdict", "state ex": "export", "journal --fo": "--follow", "state import main_": "main_test.go",
		"fault cloneVol": "cloneVolume", "fault createVolume drop_a": "drop_after", "ls floa": "floating_ips",
		"reset --sandbox to-co": "to-complete", "env --new --from to-co": "to-complete",
	} {
		assert.Equal(t, []string{want}, s.completes(line), line)
	}
}
