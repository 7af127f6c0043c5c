//go:build unix

package application_test

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// These lines of the shell record what [app.assertNothingIsLeft] looks for.
const (
	noteSelf  = "echo $$ >> pids; echo $PORT >> ports; "
	noteChild = " & echo $! >> pids; "
)

func (a app) assertNothingIsLeft() {
	for text := range strings.FieldsSeq(a.read("pids")) {
		pid, err := strconv.Atoi(text)
		require.NoError(a.t, err)
		assert.ErrorIs(a.t, syscall.Kill(pid, 0), syscall.ESRCH, "process %d is left", pid)
	}
	for port := range strings.FieldsSeq(a.read("ports")) {
		listener, err := net.Listen("tcp", "127.0.0.1:"+port)
		if assert.NoError(a.t, err, "port %s is still taken", port) {
			require.NoError(a.t, listener.Close())
		}
	}
}

// flowing undoes the wrapping of a report's lines.
func flowing(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestAServiceThatMisbehavesGetsAClearMessageAndLeavesNothing(t *testing.T) {
	for _, c := range []struct {
		name, run, more string
		exit            int
		says            []string
		needsLinux      bool
	}{
		{
			name: "it fails at its start", run: "echo no database; exit 3",
			exit: 2, says: []string{"the service did not start", "exited 3 before it was ready", "| no database"},
		},
		{
			name: "it fails at a later start", run: "test $(wc -l < pids) -lt 3 || { echo locked; exit 1; }; ./service",
			exit: 2, says: []string{"inconclusive: the service did not start", "It has started before", "| locked"},
		},
		{
			name: "it calls nothing", run: "PAYMENTS_URL= ./service",
			exit: 2, says: []string{"No request reached the mock", "call the service at $ONCEPLANE_SERVICE_URL"},
		},
		{
			name: "it does not exist", run: "./missing",
			exit: 2, says: []string{"exited 127 before it was ready", "./missing"},
		},
		{
			name: "it goes to the background", run: "sleep 600" + noteChild,
			exit: 2, says: []string{"exited 0 before it was ready", "stay in the foreground"},
		},
		{
			name: "it never listens", run: "echo compiling; sleep 600", more: "timeout: 2s",
			exit: 2, says: []string{"not ready after 2s", "nothing accepts connections", "| compiling"},
		},
		{
			name: "it is never ready", run: "./service -warm-up=1h", more: "  ready: /health\ntimeout: 3s",
			exit: 2, says: []string{"not ready after 3s", "/health answers 503"},
		},
		{
			name: "it is slow to be ready", run: "./service -warm-up=500ms", more: "  ready: /health",
			exit: 0, says: []string{"PASS"},
		},
		{
			name: "it dies in the clean run", run: "PAYMENTS_URL= ./service -on-failure=die",
			exit: 2, says: []string{"clean run: the service died", "exited 1", "unhandled error"},
		},
		{
			name: "it dies of a fault", run: "./service -attempts=1 -on-failure=die",
			exit: 2, says: []string{"inconclusive: the service died", "exited 1", "unhandled error"},
		},
		{
			name: "it ignores SIGTERM", run: "trap '' TERM; ./service" + noteChild + "while :; do sleep 1; done",
			exit: 0, says: []string{"still running 2s after SIGTERM"},
		},
		{
			name: "it leaves a child", run: "setsid sleep 600" + noteChild + "exec ./service", needsLinux: true,
			exit: 0, says: []string{"left a process running"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.needsLinux && runtime.GOOS != "linux" {
				t.Skip("only Linux shows a process that has left its group")
			}
			t.Parallel()
			a := newApp(t, payments+placeOrder+serviceThatRuns(noteSelf+c.run)+c.more)

			got := a.check("--fault=reject", "--settle=200ms")

			assert.Equal(t, c.exit, got.Exit)
			for _, words := range c.says {
				assert.Contains(t, flowing(got.Stdout), words)
			}
			a.assertNothingIsLeft()
		})
	}
}

func TestAServiceBehindAWrapperHasItsWholeGrace(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can wait for a process whose parent has ended")
	}
	t.Parallel()
	const slowToEnd = `sh -c 'trap "sleep 1.1; echo >> ended; exit" TERM; ./service & wait'; true`
	a := newApp(t, payments+"command: 'false'"+serviceThatRuns(slowToEnd))

	got := a.check("--settle=1ms")

	assert.FileExists(t, a.path("ended"))
	assert.NotContains(t, got.Stdout, "killed")
}

func TestAProgramThatHasTheServicesPortIsNotTested(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it got a request") }))
	defer other.Close()

	got := newApp(t, payments+placeOrder+"service: {run: ./service, url: '"+other.URL+"'}").check()

	assert.Equal(t, 2, got.Exit)
	assert.Equal(t, "another program listens at "+other.URL, got.Reason)
}

func TestAnInterruptLeavesNothing(t *testing.T) {
	const arrive = "touch arrived; sleep 600"
	const stubborn = noteSelf + "(trap '' TERM; exec sleep 600)" + noteChild
	for name, config := range map[string]string{
		"while the service starts": placeOrder + serviceThatRuns(stubborn+arrive),
		"while the command runs":   "command: echo $$ >> pids; " + arrive + serviceThatRuns(stubborn+"./service"),
		"while all settles":        "settle: 10m\ncommand: touch arrived" + serviceThatRuns(stubborn+"./service"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, payments+config)
			var output bytes.Buffer
			cmd := rig.Command(t.Context(), "check")
			cmd.Dir = a.dir
			cmd.Stdout = &output
			require.NoError(t, cmd.Start())
			require.Eventually(t, func() bool {
				_, err := os.Stat(a.path("arrived"))
				return err == nil
			}, time.Minute, 20*time.Millisecond)

			require.NoError(t, cmd.Process.Signal(os.Interrupt))

			require.Error(t, cmd.Wait())
			assert.Equal(t, 2, cmd.ProcessState.ExitCode())
			assert.Contains(t, output.String(), "The check was interrupted")
			assert.NotContains(t, output.String(), "clean run:", "a run that was cut short is not judged")
			a.assertNothingIsLeft()
		})
	}
}

func TestTheServicesOutputIsInEveryReportWithoutItsSecrets(t *testing.T) {
	const password = "correct-horse-battery"
	const prints = `echo "connecting with $DB_PASSWORD"; `
	for name, config := range map[string]string{
		"at a failed start": placeOrder + serviceThatRuns(prints+"exit 1"),
		"in a run":          placeOrder + serviceThatRuns(prints+"./service -attempts=1 -on-failure=swallow"),
		"when both say much": `command: seq 20000; curl -fsS --noproxy '*' -X POST "$ONCEPLANE_SERVICE_URL/orders"` +
			serviceThatRuns("seq 20000; "+prints+"./service -attempts=1 -on-failure=swallow"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, payments+config)

			got := a.check("--fault=drop_before", "--settle=200ms", "--env=DB_PASSWORD="+password,
				"--junit", a.path("report.xml"), "--html", a.path("report.html"))

			assert.NotContains(t, got.Stdout, password)
			for _, file := range []string{"report.json", "report.xml", "report.html"} {
				assert.Contains(t, a.read(file), "connecting with ", file)
				assert.NotContains(t, a.read(file), password, file)
			}
		})
	}
}

func TestAProbeShowsWhyTheServiceDidNotStart(t *testing.T) {
	t.Parallel()

	got := newApp(t, payments+placeOrder+serviceThatRuns("echo no database; exit 3")).run("probe")

	assert.Equal(t, 2, got.Exit)
	assert.Equal(t, "no database\n", got.ServiceOutput)
}

func TestMistakesAboutTheServiceAreRefused(t *testing.T) {
	for config, says := range map[string]string{
		"env: {ADDR: 'localhost:{port}'}":                        "{port} needs a service",
		"service: {run: 'true', url: 'localhost:{port}'}":        "must be a URL such as",
		"service: {run: 'true', url: 'http://shop.test:{port}'}": "must be on loopback",
		"service: {run: 'true', ready: /health}":                 "needs service.url",
		"service: {run: 'true', url: 'http://localhost:3000'}":   "needs --jobs 1",
	} {
		a := app{t: t, dir: t.TempDir()}
		a.write("onceplane.yaml", "command: 'true'\n"+config)

		got := rig.Run(t, "check", "--jobs=2", "--config", a.path("onceplane.yaml"))

		assert.Equal(t, 2, got.Exit)
		assert.Contains(t, got.Stderr, says)
		assert.Contains(t, got.Stderr, "onceplane.yaml, line 2")
	}
}
