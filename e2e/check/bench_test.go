package check_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// BenchmarkTimeAdded compares a whole check, with its start and its report, to as many runs of the same
// client against a server that is up already. The client never retries, so no fault makes it wait.
func BenchmarkTimeAdded(b *testing.B) {
	const runs = 11 // the two clean ones, the rerun, and one for each scenario
	command := client("never-retries")
	env := append(os.Environ(), "ONCEPLANE_URL="+rig.Serve(b).URL, "ONCEPLANE_PROJECT=demo", "ONCEPLANE_TOKEN=pc_local")
	var alone, checked time.Duration
	for b.Loop() {
		start := time.Now()
		for range runs {
			cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
			cmd.Env = env
			require.NoError(b, cmd.Run())
		}
		alone += time.Since(start)

		start = time.Now()
		require.Contains(b, rig.Run(b, append([]string{"check", noProxy, "--"}, command...)...).Stdout, "8 gave-up")
		checked += time.Since(start)
	}
	perRun := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(b.N*runs) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRun(alone), "alone-ms/run")
	b.ReportMetric(perRun(checked-alone), "added-ms/run")
	b.ReportMetric(float64(checked)/float64(alone), "checked/alone")
}
