package check_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachFlawIsNamedAndItsCurePasses(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ client, flags, outcome, says string }{
		{"new-key-later", "--fault=drop_after", "unsafe", "the 2nd createVolume under drop_after"},
		{"polls-once", "--operation=getOperation", "brittle", "retries writes, but not reads"},
		{"parses-every-error", "--fault=bad_gateway", "brittle", "not after a proxy's error page"},
		{"parses-every-error", "--fault=unavailable", "brittle", "It recovers under reject"},
		{"reads-only-seconds", "--fault=throttle_date", "brittle", "not when Retry-After is a date"},
		{"timeout-is-final", "--fault=hang", "brittle", "not after a timeout"},
		{"uses-up-its-body", "--fault=drop_after", "unsafe", "body-lost-on-retry"},
		{"announces-its-body", "--fault=drop_before", "unsafe", "got 0 bytes of the body, and no more client: got 400"},
		{"404-is-failure", "--operation=deleteVolume --fault=drop_after", "brittle", "failure for a delete that it did"},
		{"early-404-is-failure", "--fault=stale_read", "brittle", "treats an early 404 as a missing resource"},
		{"does-not-wait", "--fault=slow_operations", "brittle", "does not wait for operations to end"},
		{"cleans-one-page", "--fault=short_pages", "lost-write", "does not read a list to its end"},
		{"decodes-strictly", "--fault=new_fields", "brittle", "fails on a field that it does not know"},
		{"leaves-failed-work", "--fault=fail_operation", "lost-write", "left a failed resource behind"},
		{"looks-then-creates", "--fault=error_during", "unsafe", "the first attempt may still be running"},
		{"keeps-its-orphan", "--fault=drop_after", "unsafe", "2 volumes where one was meant"},
		{"saves-too-late", "--fault=crash", "unsafe", "(the command is killed, and run again)"},
		{"saves-too-early", "--fault=reject", "lost-write", "running the command again did not finish the work"},
	} {
		t.Run(c.client+" "+c.flags, func(t *testing.T) {
			t.Parallel()
			got := check(t, client(c.client), strings.Fields(c.flags)...)
			require.Equal(t, 1, got.Exit, got.Stdout)
			failed := got.Runs[len(got.Runs)-1]
			assert.Equal(t, c.outcome, failed.Outcome, got.Stdout)
			assert.Contains(t, got.prose(), c.says)
			assert.Equal(t, 1, strings.Count(got.Stdout, "  Repeat "), "one bug is one finding:\n%s", got.Stdout)
		})
		t.Run(c.client+" "+c.flags+" cured", func(t *testing.T) {
			t.Parallel()
			got := check(t, client(c.client+"+cured"), strings.Fields(c.flags)...)
			assert.Zero(t, got.Exit, got.Stdout)
			assert.NotEmpty(t, got.Runs)
		})
	}
}

func TestBrittleNeedsARunToCompareWithAndCanBeIgnored(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]map[string]string{
		"--ignore=brittle:createVolume": {"recovered": "error_after", "gave-up": "bad_gateway"},
		"--ignore=brittle:listVolumes":  {"recovered": "error_after", "brittle": "bad_gateway"},
		"--skip=error_after":            {"gave-up": "bad_gateway"},
	} {
		assert.Equal(t, want, check(t, client("parses-every-error"), "--fault=bad_gateway", flag).outcomes(), flag)
	}
}

func TestASuiteWithNegativeTestsPasses(t *testing.T) {
	t.Parallel()
	got := check(t, client("negative-tests"), "--strict", "--skip=hang")
	require.Zero(t, got.Exit, got.Stdout)
	faulted := map[int]string{}
	for _, r := range got.Runs {
		if r.Operation == "createVolume" {
			faulted[r.Occurrence] = strings.TrimSpace(faulted[r.Occurrence] + " " + r.Fault)
		}
	}
	assert.Equal(t, "drop_before reject throttle unavailable outage", faulted[1], "the request that its schema refuses")
	assert.Contains(t, faulted[2], everyKeyedScenario)
}

func TestAPassSaysWhatWasNotTested(t *testing.T) {
	t.Parallel()
	got := check(t, client("twelve-and-a-list"), "--fault=drop_after,hang")
	require.Zero(t, got.Exit, got.Stdout)
	_, ending, _ := strings.Cut(got.prose(), "What was not tested")
	for _, words := range []string{
		"never polls the operation of createVolume", "listBuckets never had two items", "it is not resumable",
		"waited the whole 5 s",
	} {
		assert.Contains(t, ending, words)
		assert.Contains(t, strings.Join(got.Untested, " "), words)
	}

	got = check(t, client("saves-too-late+cured"), "--fault=crash")
	assert.NotContains(t, strings.Join(got.Untested, " "), "not resumable")
}

func TestSetupIsNeitherFaultedNorCounted(t *testing.T) {
	t.Parallel()
	setup := "--setup=" + strings.Join(client("twins"), " ")
	got := check(t, client("new-name"), setup, "--fault=drop_after")
	require.Len(t, got.Runs, 1)
	assert.Contains(t, got.prose(), "2 volumes where one was meant")
	assert.Contains(t, got.prose(), "--setup '")

	// It sees what the setup made, and so creates nothing.
	assert.Contains(t, check(t, client("looks-then-creates"), setup).prose(), "the command made no write")

	got = check(t, client("careful"), "--setup=echo no seed >&2; exit 3")
	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.Reason, `--setup exited 3, and its last output was "no seed"`)
}

func TestAWrongPathIsReportedWithTheNearestRoute(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/volume/volumes", "/api/v1/scopes/{project}/volumes"} {
		got := check(t, client("posts-to-address"), "--env=ADDRESS={url}"+path)
		assert.Equal(t, 2, got.Exit)
		assert.Contains(t, got.prose(), "(the nearest route is POST /api/v1/scopes/{project_id}/volume/volumes)")
		assert.NotContains(t, got.prose(), "credentials")
	}
}

func TestACleanRunThatOverflowsItsJournalIsStoppedAndToldTheLimit(t *testing.T) {
	t.Parallel()
	got := check(t, client("never-stops"))
	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.prose(), "holds 8 MiB, which is about 4,000 creates")
}
