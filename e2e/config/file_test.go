//go:build unix

package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommandsAndPathsAreRelativeToTheFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, "post /send; touch commanded", "setup: touch set-up\nobserve: touch observed; echo 1\njunit: out.xml")

	p.shell("cd .. && onceplane check --config 'my app/onceplane.yaml' --fault drop_before --json 'my app/out.json'")

	p.exits(0, "ls commanded set-up observed out.xml out.json")
}

func TestARepeatLineWorksWhereTheCheckWasStarted(t *testing.T) {
	t.Parallel()
	const settings = "fault: [drop_before, drop_after]\nstrict: true\nsetup: exit $FAILS\nenv: {FAILS: 0}\njson: out.json"
	const pick = "--operation 'POST /send' --fault drop_after"
	for _, c := range []struct{ start, flags, wanted string }{
		{"", "", pick},
		{"cd ..; ", "--config 'my app/onceplane.yaml'", "--config 'my app/onceplane.yaml' " + pick},
		{"", "--config onceplane.yaml -- sh ./client.sh", "--config onceplane.yaml " + pick + " -- sh ./client.sh"},
		{"", "--strict=false --env FAILS=1 --setup ''", pick + " --env FAILS=1 --setup= --strict=false"},
		{"", "--idempotent 'POST /other'", "--idempotent 'POST /other' " + pick},
	} {
		t.Run(c.flags, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "again post /send", settings)
			line := p.exits(1, c.start+"onceplane check "+c.flags).repeatLine()
			assert.Equal(t, "onceplane check "+c.wanted, strings.Join(strings.Fields(strings.ReplaceAll(line, `\`, "")), " "))

			p.exits(1, c.start+line)

			assert.Equal(t, []run{{Operation: "POST /send", Fault: "drop_after", Outcome: "unsafe"}}, p.report().Runs)
		})
	}
}

func TestARepeatLineIsNotCutByTheFilesShard(t *testing.T) {
	t.Parallel()
	p := newProject(t, "again post /send", "fault: [drop_before, drop_after]\nshard: 2/2")
	p.exits(1, p.exits(1, "onceplane check").repeatLine())
}

func TestAVariableWinsOverTheFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, "again post /send", "fault: drop_after")
	p.exits(1, "onceplane check")
	p.exits(0, "export ONCEPLANE_FAULT=drop_before; onceplane check")
}

func TestNoReportHasASecretOfTheFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, "echo in-env-4711 in-command-4711 in-setup-4711 in-observe-4711 in-service-4711; exit 1", `
env: {API_TOKEN: in-env-4711}
setup: true --password in-setup-4711
observe: DB_PASSWORD=in-observe-4711 echo 1
service: {run: "SECRET=in-service-4711 sleep 600"}
settle: 10ms`)
	p.write("onceplane.yaml", strings.Replace(p.read("onceplane.yaml"), "client.sh", "client.sh --token in-command-4711", 1))

	got := p.exits(2, "onceplane check --json out.json --junit out.xml --html out.html")

	assert.Contains(t, got.output, "Output  | ")
	for _, text := range []string{got.output, p.read("out.json"), p.read("out.xml"), p.read("out.html")} {
		assert.NotRegexp(t, `in-\w+-4711`, text)
	}
}

func TestAMistakeIsRefusedBeforeAnythingRuns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ settings, line, wanted string }{
		{"    key: [header:A,\n      cookie:B]", "check", "onceplane.yaml, line 6: "},
		{"    spec: missing.yaml", "check", "onceplane.yaml, line 5: "},
		{"env:\n  A: b\n  URL: '{api.post}'", "check", "onceplane.yaml, line 7: "},
		{"ignore:\n- brittle\n- key-resued", "check", `onceplane.yaml, line 7: --ignore: there is no rule "key-resued"`},
		{"experiment: rase", "probe", "onceplane.yaml, line 5: --experiment"},
		{"jobs: x", "serve --addr 127.0.0.1:0 --config onceplane.yaml", "onceplane.yaml, line 5: jobs must be"},
		{"json: onceplane.yaml", "check", "onceplane.yaml, line 5: --json: onceplane.yaml is not an earlier JSON report"},
		{"", "check --html ./onceplane.yaml", "is not an earlier HTML report"},
		{"", "check --config other.yaml", "other.yaml: no such file"},
		{"", "check --spec a.yaml --spec b.yaml", "list several APIs under apis in onceplane.yaml"},
	} {
		p := newProject(t, "touch ran", c.settings)
		before := p.read("onceplane.yaml")
		assert.Contains(t, p.exits(2, "onceplane "+c.line).output, c.wanted)
		assert.Equal(t, before, p.read("onceplane.yaml"))
		p.exits(1, "test -e ran")
	}
}

func TestACommandAfterDashesLeavesTheFileUnread(t *testing.T) {
	t.Parallel()
	got := newProject(t, "", "nonsense: 1").exits(2, "onceplane check -- true")
	assert.Contains(t, got.output, "the command made no request")
}

func TestWhatAnUnprovenRunOffersCanBePasted(t *testing.T) {
	t.Parallel()
	const check = "onceplane check --fault drop_after "
	for _, c := range []struct {
		client, has, line, flag string
		exit                    int
	}{
		{"again post /quiet", "idempotent: POST /contacts", `idempotent: ["POST /quiet"]`, "--idempotent 'mail POST /quiet'", 0},
		{"again post /chat", "id: header:X-Made", `id: ["body:message.ts"]`, "--id 'mail body:message.ts'", 1},
	} {
		t.Run(c.flag, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.client, "")
			p.write("onceplane.yaml", strings.Replace(p.read("onceplane.yaml"),
				"apis:", "env: {BASE: '{api.mail}'}\napis:\n  other: {upstream: '"+upstream(t)+"'}", 1))
			plain := p.read("onceplane.yaml")
			assert.Contains(t, p.exits(2, check).output, c.line)
			p.add("    " + c.line)
			p.exits(c.exit, check)

			p.write("onceplane.yaml", plain+"    "+c.has)
			assert.Contains(t, p.exits(2, check).output, c.flag, "a second such line would be refused")
			p.exits(c.exit, check+c.flag)
		})
	}
}

func TestAnOperationIsAcceptedWithOrWithoutItsAPI(t *testing.T) {
	t.Parallel()
	for operation, exit := range map[string]int{"mail POST /send": 0, "POST /send": 0, "other POST /send": 1} {
		p := newProject(t, "again post /send", "  other: {upstream: '"+upstream(t)+"'}\nenv: {BASE: '{api.mail}'}")
		p.add("accept: {operation: " + operation + ", finding: unsafe, reason: known}")
		p.exits(exit, "onceplane check --fault drop_after")
	}
}
