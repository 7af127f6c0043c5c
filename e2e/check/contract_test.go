package check_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/lab/contract"
)

func TestTheCleanRunsContractIsReportedAndDoesNotFailTheCheck(t *testing.T) {
	t.Parallel()
	page := filepath.Join(t.TempDir(), "report.html")
	result, report := rig.Check[struct{ Contract contract.Report }](t, client("leaves-the-spec"), "--fault=drop_after", "--html="+page,
		"--env=API_SECRET=hunter2hunter2", "--setup="+client("careful")[0]+" client only-reads")
	require.Zero(t, result.Exit, result.Stdout)

	var subjects []string
	for _, v := range report.Contract.Violations {
		subjects = append(subjects, v.Subject())
	}
	assert.Equal(t, []string{"unknown-parameter on listVolumes", "unknown-route", "invalid-request on createVolume"}, subjects)
	assert.Equal(t, []contract.Coverage{
		{API: "cloud", Operation: "listVolumes", Calls: 1, Statuses: []int{200}}, // the setup's is not counted
		{API: "cloud", Operation: "createVolume", Calls: 2, Statuses: []int{202, 422}},
	}, report.Contract.CalledRows())

	html := rig.ReadFile(t, page)
	for _, text := range []string{rig.OneLine(result.Stdout), html} {
		assert.Contains(t, text, "called 2 of 145 operations, and had 3 violations")
		assert.Contains(t, text, "did you mean limit?")
		assert.NotContains(t, text, "hunter2")
	}
}
