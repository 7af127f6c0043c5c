// Package correct_test holds `onceplane check` to its first duty: it never accuses a correct client.
package correct_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

// The seeds below quickSeeds run in every tier.
const quickSeeds, seeds = 2, 20

// compose returns the arguments of a client. The seeds take the first task and the memory in turn, so that
// the slow tier meets every one of them. The rest is random.
func compose(seed int) []string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }

	memory := []string{"file", "none", "names"}[seed%3]
	doubt := pick("resend", "adopt", "replace")
	if memory == "file" && doubt == "replace" {
		doubt = "resend" // a kill just after the delete would leave a saved key whose resource is gone
	}
	tasks := []string{"workers", "taken-name", "twins", "stale-tag", "temporary", "pages", "editors", "extend", "rotate", "tags"}
	chosen := []string{tasks[seed%len(tasks)], pick(append(tasks, "not-found", "not-found", "invalid", "invalid")...)}
	random.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })

	return append([]string{
		"-memory=" + memory,
		"-doubt=" + doubt,
		"-poll=" + pick("operation", "resource"),
		"-keys=" + pick("all", "taken", "posts"),
		"-retries=" + pick("true", "true", "true", "true", "false"),
		"-try-again=" + pick("true", "false"),
		"-page-size=" + pick("1", "100"),
	}, chosen...)
}

func TestNoCorrectClientIsAccused(t *testing.T) {
	client := rig.Build(t, "e2e/correct/client")
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			if seed >= quickSeeds {
				testenv.Slow(t)
			}
			t.Parallel()
			args := compose(seed)
			t.Log("client", strings.Join(args, " "))

			flags := []string{"--thorough", "--jobs=32"}
			if slices.Contains(args, "-retries=true") {
				flags = append(flags, "--strict") // it must never give up, either
			}
			result, report := rig.Check[struct{ Runs []struct{ Fault string } }](t, append([]string{client}, args...), flags...)
			require.Zero(t, result.Exit, result.Stdout+result.Stderr)

			// A pass is worth something only if the client met the hard scenarios.
			met := map[string]bool{}
			for _, run := range report.Runs {
				met[run.Fault] = true
			}
			assert.True(t, met["hang"] && met["throttle_date"] && met["bad_gateway"], met)
			if slices.Contains(args, "-memory=file") {
				assert.True(t, met["crash"], "a client that saves its steps is resumable")
			}
		})
	}
}

func TestTheSeedsMeetEveryHabitAndTask(t *testing.T) {
	var all []string
	for seed := range seeds {
		all = append(all, compose(seed)...)
	}
	assert.Subset(t, all, strings.Fields(`
		-doubt=resend -doubt=adopt -doubt=replace -poll=operation -poll=resource -keys=all -keys=taken -keys=posts
		-retries=true -retries=false -try-again=true -try-again=false -page-size=1 -page-size=100 not-found invalid`))
}
