package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/config"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/probe"
	"github.com/onceplane/onceplane/lab/report"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/userapi"
)

const shop = `command: npm test
service:
  run: node server.js
  url: http://127.0.0.1:{port}
apis:
  payments:
    spec: specs/payments.yaml
    hosts: [api.payments.test]
    key: [header:Idempotency-Key]
  mail:
    upstream: http://127.0.0.1:8025
    idempotent: [POST /contacts]
env:
  MAIL_URL: "{api.mail}"
observe: sqlite3 $ONCEPLANE_RUN_DIR/shop.db 'select count(*) from orders'
accept:
  - {operation: mail POST /send, finding: unsafe, reason: The provider takes no key}
`

var path = filepath.Join("app", "onceplane.yaml")

// read saves the text as app/onceplane.yaml in a new working folder.
func read(t *testing.T, text string) (*config.File, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("app", 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return config.Read(path)
}

// parse fills the options from flags, and returns the names of those.
func parse(t *testing.T, options any, arguments ...string) (given []string) {
	t.Helper()
	parsed, err := kong.Must(options).Parse(arguments)
	require.NoError(t, err)
	for _, step := range parsed.Path {
		if step.Flag != nil {
			given = append(given, step.Flag.Name)
		}
	}
	return given
}

func forCheck(t *testing.T, text string, arguments ...string) (options check.Options, _ *config.File, _ error) {
	t.Helper()
	file, err := read(t, text)
	if err != nil {
		return options, nil, err
	}
	given := parse(t, &options, arguments...)
	err = file.Apply(&options, &options.Options, new(report.Paths), given)
	return options, file, err
}

func optionsOf(t *testing.T, text string, arguments ...string) check.Options {
	t.Helper()
	options, _, err := forCheck(t, text, arguments...)
	require.NoError(t, err)
	return options
}

func TestAFileDescribesAnApplication(t *testing.T) {
	options := optionsOf(t, shop)
	assert.Equal(t, child.Shell("npm test"), options.Command)
	assert.Equal(t, run.ServiceOptions{Run: "node server.js", URL: "http://127.0.0.1:{port}"}, options.Service)
	assert.Equal(t, []userapi.Description{{
		Name:        "payments",
		Spec:        filepath.Join("app", "specs", "payments.yaml"),
		Hosts:       []string{"api.payments.test"},
		Corrections: userapi.Corrections{Hints: infer.Hints{Keys: []string{"header:Idempotency-Key"}}},
	}, {
		Name:        "mail",
		Upstream:    "http://127.0.0.1:8025",
		Corrections: userapi.Corrections{Hints: infer.Hints{Idempotent: []string{"POST /contacts"}}},
	}}, options.APIs)
	assert.Equal(t, []string{"MAIL_URL={api.mail}"}, options.Env)
	assert.Equal(t, "sqlite3 $ONCEPLANE_RUN_DIR/shop.db 'select count(*) from orders'", options.Observe)
	assert.Equal(t, []run.Acceptance{{Operation: "mail POST /send", Finding: "unsafe", Reason: "The provider takes no key", Line: 17}}, options.Accept)
	assert.Equal(t, 1, options.Jobs, "a flag's default stays")
	assert.FileExists(t, filepath.Join(options.Dir, "onceplane.yaml"))
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(shop)
	require.NoError(t, err)
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(shop) }
	forms := map[string]string{
		"CRLF":                 replace("\n", "\r\n"),
		"a byte-order mark":    "\uFEFF" + shop,
		"UTF-16":               utf16,
		"document markers":     "# the shop\n---\n" + shop + "---\n",
		"one value for a list": replace("[", "", "]", ""),
		"env as a list":        replace(`MAIL_URL: "{api.mail}"`, "- MAIL_URL={api.mail}"),
		"keys with no value":   shop + "skip:\n# - crash\nsetup:\n",
		"anchors and merges": "x-hosts: &hosts [api.payments.test]\nx-api: &api {spec: other.yaml, hosts: [*hosts]}\n" +
			replace("hosts: [api.payments.test]", "<<: [*api]"),
	}
	clean := optionsOf(t, shop)
	for name, text := range forms {
		t.Run(name, func(t *testing.T) {
			options := optionsOf(t, text)
			options.Dir = clean.Dir
			options.Accept[0].Line = clean.Accept[0].Line
			assert.Equal(t, clean, options)
		})
	}
}

func TestValuesAreTakenAsTheyAreWritten(t *testing.T) {
	options := optionsOf(t, `
command: [sleep, 0.10, ""]
env: {VERSION: 1.10, ZIP: 007, DEBUG: true, EMPTY: , LIST: "a,b"}
fault: drop_after, crash
operation: ["GET /a,b"]
timeout: 1m30s
strict: yes
jobs: "4"
`)
	assert.Equal(t, []string{"sleep", "0.10", ""}, options.Command)
	assert.Equal(t, []string{"VERSION=1.10", "ZIP=007", "DEBUG=true", "EMPTY=", "LIST=a,b"}, options.Env)
	assert.Equal(t, []string{"drop_after", "crash"}, options.Faults)
	assert.Equal(t, []string{"GET /a,b"}, options.Operations)
	assert.Equal(t, 90*time.Second, options.Timeout)
	assert.True(t, options.Strict)
	assert.Equal(t, 4, options.Jobs)
}

func TestAMistakeNamesItsLine(t *testing.T) {
	for text, wanted := range map[string]string{
		"comand: x":                                                   `line 2: there is no key "comand"; did you mean command?`,
		"fail_fast: true":                                             `line 2: there is no key "fail_fast"; did you mean fail-fast?`,
		"apis:\n  a:\n    host: x.test":                               `line 4: there is no key "host"; did you mean hosts?`,
		"upstream: http://127.0.0.1:1":                                "line 2: upstream is about one API, so it stands under apis.NAME",
		"apis:\n  upstream: http://127.0.0.1:1":                       "line 3: give the API a name",
		"apis:\n  a:\n    allow-remote: true":                         "line 4: allow-remote is no key",
		"apis:\n  a:\n    observe: x":                                 "line 4: observe stands at the top of the file",
		"apis:\n  a: {spec: x}\n  b:":                                 "line 4: apis.b needs an upstream, a spec or both",
		"apis:\n  my api: {spec: x}":                                  `line 3: an API's name is`,
		"apis: [a]":                                                   "line 2: apis must be a mapping",
		"service: node server.js":                                     "line 2: service must be a mapping",
		"service:\n  url: x":                                          "line 3: service needs the key run",
		"accept:\n- {operation: a, finding: unsafe}":                  "line 3: an entry of accept needs the key reason",
		"accept:\n- operation: a\n  reason: b\n  finding: unsave":     `line 5: there is no finding "unsave"; did you mean unsafe`,
		"accept:\n- {operation: a, reason: b, finding: inconclusive}": `line 3: there is no finding "inconclusive"`,
		"accept:\n- {operation: a, reason: b, finding: unsafe,\n  scenario: race}": `line 4: there is no scenario "race"`,
		"accept:\n- {operation: a, finding: unsafe, reason: slow, and old}":        `line 3: "and old" is read as a key`,
		"tls: false":              `line 2: the key "tls" is already on line 1`,
		"jobs: many":              "line 2: jobs must be a whole number",
		"jobs: 1.5":               "line 2: jobs must be a whole number",
		"strict: maybe":           "line 2: strict must be true or false",
		"timeout: 30":             "line 2: timeout must be a time with its unit",
		"setup: [a, b]":           "line 2: setup takes one value",
		"setup: !test -e x":       "line 2: YAML reads the ! in setup as a tag",
		"setup: ! test -e x":      "line 2: YAML reads the ! in setup as a tag",
		"skip:\n- crash\n-":       "line 4: skip has an empty value",
		"env:\n  URL: {api.mail}": "line 3: env.URL takes text, and this is a mapping; put quotes",
		"env:\n- A=1\n- hunter2":  "line 4: an item of env must be NAME=VALUE",
		"env:\n\tA: b":            "line 3: this is not valid YAML",
		"setup: caf\xe9\njobs: 2": "line 2: this is not valid YAML",
		"skip: *missing":          "line 2: this is not valid YAML",
		"skip: &loop [*loop]":     "line 2: the alias *loop stands inside its own anchor",
		"---\njobs: 2":            "line 2: a second document starts here",
		"x-a: &a {jobs: none}\n<<: *a\nstrict: yes": "line 2: jobs must be a whole number",
	} {
		_, _, err := forCheck(t, "tls: true\n"+text+"\n")
		if assert.ErrorContains(t, err, path+", "+wanted, text) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestASpaceThatIsNoneIsNamed(t *testing.T) {
	_, err := read(t, "env:\n\tA: b\n")
	require.ErrorContains(t, err, "line 2 is indented with a tab")
	_, err = read(t, "tls: true\ncommand:\u00a0x\njobs: 2\n")
	assert.ErrorContains(t, err, "line 2 has a no-break space")
}

func TestAFileIsBounded(t *testing.T) {
	_, err := read(t, shop+strings.Repeat("# padding\n", 110_000))
	require.ErrorContains(t, err, "larger than its limit of 1 MiB")

	for _, level := range []string{"[*a%[1]d, *a%[1]d]", "{<<: [*a%[1]d, *a%[1]d]}"} {
		bomb := "x-0: &a0 {}\n"
		for i := range 80 {
			bomb += fmt.Sprintf("x-%d: &a%[1]d ", i+1) + fmt.Sprintf(level, i) + "\n"
		}
		_, err = read(t, bomb+"env: *a80\n")
		require.ErrorContains(t, err, "with its aliases written out, the file is larger than its limit")
	}
	_, err = read(t, "# nothing yet\n")
	assert.ErrorContains(t, err, "the file is empty")
}

func TestAFlagWinsOverTheFile(t *testing.T) {
	options := optionsOf(t, "command: x\njobs: 4\nstrict: true\nthorough: true\nskip: [crash]\ntimeout: 9s\nenv: {A: 1, B: 2}",
		"--jobs=1", "--strict=false", "--quick", "--skip=throttle", "--env=B=3")
	assert.Equal(t, 1, options.Jobs)
	assert.False(t, options.Strict)
	assert.False(t, options.Thorough)
	assert.Equal(t, []string{"throttle"}, options.Skip)
	assert.Equal(t, 9*time.Second, options.Timeout)
	assert.Equal(t, []string{"A=1", "B=2", "B=3"}, options.Env)
}

func TestAFlagAboutAnAPICorrectsThoseOfTheFile(t *testing.T) {
	options := optionsOf(t, shop, "--idempotent=mail POST /send", "--id=body:ts", "--key=payments query:k",
		"--allow-remote", "--upstream=mail http://127.0.0.1:9")
	payments := options.APIs[0]
	mail := options.APIs[1]
	assert.Equal(t, infer.Hints{Keys: []string{"header:Idempotency-Key", "query:k"}}, payments.Hints)
	assert.Equal(t, infer.Hints{Idempotent: []string{"POST /contacts", "POST /send"}, IDs: []string{"body:ts"}}, mail.Hints)
	assert.Equal(t, "http://127.0.0.1:9", mail.Upstream)
	assert.True(t, mail.AllowRemote)
	assert.False(t, payments.AllowRemote, "a mock has no upstream to allow")
	assert.Zero(t, options.API)

	_, _, err := forCheck(t, shop, "--spec=other.yaml")
	require.ErrorContains(t, err, "put its name first, as in --spec 'payments other.yaml'")
	options = optionsOf(t, "apis: {only: {spec: a.yaml}}", "--spec=other.yaml")
	assert.Equal(t, "other.yaml", options.APIs[0].Spec)
	options = optionsOf(t, "command: x", "--spec=other.yaml")
	assert.Equal(t, "other.yaml", options.API.Spec)
}

func TestOneFileServesCheckAndProbe(t *testing.T) {
	const both = "skip: [race, throttle, POST /a]\nignore: ['race:POST /a', brittle, no-backoff]\n" +
		"fault: drop_after\npatience: 3s\nother-user: {X-User: bob}\njunit: out/junit.xml\n" +
		"accept: [{operation: a, finding: race, reason: b}, {operation: a, finding: unsafe, reason: b}]"
	checked := optionsOf(t, both)
	assert.Equal(t, []string{"throttle", "POST /a"}, checked.Skip)
	assert.Equal(t, []string{"brittle", "no-backoff"}, checked.Ignore)
	assert.Equal(t, []run.Acceptance{{Operation: "a", Finding: "unsafe", Reason: "b", Line: 7}}, checked.Accept)

	file, err := read(t, both)
	require.NoError(t, err)
	var probed probe.Options
	var reports report.Paths
	require.NoError(t, file.Apply(&probed, &probed.Options, &reports, nil))
	assert.Equal(t, []string{"race", "POST /a"}, probed.Skip)
	assert.Equal(t, []string{"race:POST /a", "no-backoff"}, probed.Ignore)
	assert.Equal(t, []run.Acceptance{{Operation: "a", Finding: "race", Reason: "b", Line: 7}}, probed.Accept)
	assert.Equal(t, 3*time.Second, probed.Patience)
	assert.Equal(t, []string{"X-User: bob"}, probed.OtherUser)
	assert.Equal(t, filepath.Join("app", "out", "junit.xml"), reports.JUnit)
}

func TestAValueThatTheMethodRefusesGetsItsLine(t *testing.T) {
	refusal := func(text string, arguments ...string) error {
		options, file, err := forCheck(t, text, arguments...)
		require.NoError(t, err)
		_, err = check.New(options)
		return file.Locate(err)
	}
	require.ErrorContains(t, refusal("command: x\njobs: 0"), "line 2: --jobs must be from 1")
	require.ErrorContains(t, refusal("command: x\nfault:\n- drop_after\n- drop_aftr"), `line 4: --fault: there is no scenario "drop_aftr"`)
	assert.Regexp(t, "^--jobs must", refusal("command: x\njobs: 2", "--jobs=0"), "the flag is to blame")
	assert.Regexp(t, "^--env B", refusal("command: x\nenv: {A: 1}", "--env=B={api}"), "the flag is to blame")

	_, file, err := forCheck(t, shop)
	require.NoError(t, err)
	assert.EqualError(t, file.Locate(errors.New("no file descriptor is left")), "no file descriptor is left")
}

func TestEveryFlagIsAKey(t *testing.T) {
	for _, options := range []any{new(check.Options), new(probe.Options), new(report.Paths)} {
		for _, flag := range kong.Must(options, kong.NoDefaultHelp()).Model.Flags {
			key := strings.Replace(flag.Name, "host", "hosts", 1)
			if key == "allow-remote" || key == "list" {
				continue
			}
			value := fmt.Sprint(flag.Target.Interface()) // its zero, which any key of that type can read
			_, atTop := read(t, key+": "+value)
			_, inAPI := read(t, "apis: {a: {"+key+": "+value+"}}")
			assert.True(t, atTop == nil || inAPI == nil, "--%s: %v", flag.Name, atTop)
		}
	}
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(config.SchemaPath)
	require.NoError(t, err)
	for text, isValid := range map[string]bool{
		shop: true,
		"{command: [sleep, 1], env: [A=1], skip: crash, timeout: 1m30s, x-a: 1}": true,
		"comand: x":                      false,
		"jobs: many":                     false,
		"timeout: soon":                  false,
		"service: {url: x}":              false,
		"apis: {a: {host: x}}":           false,
		"apis: {a: {allow-remote: yes}}": false,
	} {
		var document any
		require.NoError(t, yaml.Unmarshal([]byte(text), &document))
		assert.Equal(t, isValid, schema.Validate(document) == nil, text)
		_, err := read(t, text)
		assert.Equal(t, isValid, err == nil, text)
	}
}
