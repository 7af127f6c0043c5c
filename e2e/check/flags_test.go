package check_test

import (
	"encoding/xml"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestBadFlagsAreRefusedBeforeTheCommandRuns(t *testing.T) {
	t.Parallel()
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	for flag, want := range map[string]string{
		"--fault=drop-after":              "did you mean drop_after",
		"--ignore=key-mising":             "did you mean key-missing",
		"--ignore=gave-up:createvolume":   "did you mean createVolume",
		"--env=API_URL":                   "must be NAME=VALUE",
		"--skip=crush":                    "did you mean crash",
		"--occurrence=-1":                 "--occurrence counts from 1",
		"--jobs=0":                        "--jobs must be from 1 to 256",
		"--timeout=-1s":                   "--timeout cannot be negative",
		"--timeout=soon":                  "--timeout",
		"--public-url=example":            "must be an http:// or https:// URL",
		"--addr=" + taken.Addr().String(): "choose another --addr",
		"--junit=" + t.TempDir():          "--junit: ",
		"--stritc":                        `did you mean "--strict"`,
	} {
		got := rig.Run(t, slices.Concat([]string{"check", flag, "--"}, client("careful"))...)
		assert.Equal(t, 2, got.Exit, flag)
		assert.Contains(t, got.Stderr, want)
		assert.Empty(t, got.Stdout, flag)
	}
	for _, args := range [][]string{{"check"}, {"check", "--"}} {
		got := rig.Run(t, args...)
		assert.Equal(t, 2, got.Exit)
		assert.Contains(t, got.Stderr, "name the command to check after --")
	}
}

func TestAFilterThatLeavesNoRunIsNoPass(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]string{
		"--operation=createvolume": `no write named "createvolume", only createVolume`,
		"--fault=concurrent_edit":  "concurrent_edit fits none of the writes",
	} {
		got := check(t, client("careful"), flag)
		assert.Equal(t, 2, got.Exit)
		assert.Contains(t, got.Reason, want)
		assert.Contains(t, got.prose(), want)
	}
}

func TestQuickTakesOneOperationOfAClass(t *testing.T) {
	t.Parallel()
	got := check(t, client("starts-over"), "--quick", "--fault=reject")
	require.Len(t, got.Runs, 1)
	assert.Equal(t, "createVolume", got.Runs[0].Operation)
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	Suite   struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
		Cases    []struct {
			Class   string `xml:"classname,attr"`
			Name    string `xml:"name,attr"`
			Failure struct {
				Message string `xml:"message,attr"`
				Text    string `xml:",chardata"`
			} `xml:"failure"`
		} `xml:"testcase"`
	} `xml:"testsuite"`
}

func checkWithJUnit(t *testing.T, command []string, flags ...string) (checked, junitFile) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "junit.xml")
	got := check(t, command, append(flags, "--junit", path)...)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var file junitFile
	require.NoError(t, xml.Unmarshal(text, &file))
	require.Len(t, file.Suite.Cases, file.Suite.Tests)
	return got, file
}

func TestFailFastSkipsTheRestAndJUnitCountsThem(t *testing.T) {
	t.Parallel()
	got, file := checkWithJUnit(t, client("new-name"), "--fail-fast", "--jobs=1", noProxy)
	assert.Equal(t, map[string]string{"recovered": "drop_before", "unsafe": "drop_after"}, got.outcomes())
	assert.Contains(t, got.prose(), "1 unsafe, 1 recovered, 8 not run")

	suite := file.Suite
	assert.Equal(t, []int{11, 1, 0, 8}, []int{suite.Tests, suite.Failures, suite.Errors, suite.Skipped})
	failed := suite.Cases[2]
	assert.Equal(t, "createVolume drop_after", failed.Class+" "+failed.Name)
	assert.Contains(t, failed.Failure.Message, "2 volumes where one was meant")
	assert.Contains(t, failed.Failure.Text, "onceplane check --operation createVolume --fault drop_after")
}

func TestACommandThatIsNotFoundIsAnErrorInEveryReport(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"onceplane-no-such-client": `command "onceplane-no-such-client" was not found on PATH`,
		"python3 client.py":        "as separate words",
		"flags_test.go":            "write ./flags_test.go",
		"./testdata":               `command "./testdata" could not start`,
	} {
		got, file := checkWithJUnit(t, []string{command})
		assert.Equal(t, 2, got.Exit)
		assert.Contains(t, got.prose(), want)
		assert.Contains(t, got.Reason, want)
		assert.Equal(t, 1, file.Suite.Errors)
	}
}

func TestTheClientsTextStaysTextAndItsTokenHidden(t *testing.T) {
	t.Parallel()
	got, file := checkWithJUnit(t, client("hostile"), "--strict", "--fault=reject", "--env=TITLE=\x1b]0;x\a")
	for _, text := range []string{got.Stdout, file.Suite.Cases[1].Failure.Text} {
		assert.True(t, utf8.ValidString(text))
		assert.Equal(t, -1, strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }), "%q", text)
		assert.Contains(t, text, `| \x1b]0;title\a\x1b[2J\u009b31m\x00\xff\u202e]]> token ***`)
		assert.Contains(t, text, `Idempotency-Key: \u202e`)
	}
}

func TestASecretThatTheCommandWasGivenIsHiddenInItsOutput(t *testing.T) {
	t.Parallel()
	assert.Contains(t, check(t, client("prints-its-key")).Stdout, "the key is *** now")
}
