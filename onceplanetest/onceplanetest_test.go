package onceplanetest_test

import (
	"crypto/rand"
	"fmt"
	"math"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/onceplanetest"
	"github.com/onceplane/onceplane/server"
)

// fakeT panics where a test would fail.
type fakeT struct{ cleanups []func() }

func (*fakeT) Helper()                           {}
func (*fakeT) Logf(string, ...any)               {}
func (*fakeT) Errorf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (*fakeT) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (t *fakeT) Cleanup(fn func())               { t.cleanups = append(t.cleanups, fn) }

func (t *fakeT) end() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
}

func fatal(fn func()) (message string) {
	defer func() { message, _ = recover().(string) }()
	fn()
	return ""
}

func sameKey() string { return "k" }

func TestRequirePassEndsTheTestWithWhatWentWrong(t *testing.T) {
	t.Parallel()
	fake := new(fakeT)
	defer fake.end()
	cloud := onceplanetest.Start(fake)
	cloud.Arm(onceplanetest.Fault{Operation: "*", Kind: onceplanetest.DropAfter})
	assert.Contains(t, fatal(func() { cloud.RequirePass() }), "never fired")

	createVolume(cloud, rand.Text)
	verdict := cloud.Verdict()
	assert.Equal(t, onceplanetest.Fail, verdict.Result)
	assert.Equal(t, onceplanetest.Error, verdict.Findings[0].Severity)
	report := fatal(func() { cloud.RequirePass() })
	assert.Contains(t, report, "2 volumes where one was meant")
	assert.Contains(t, report, "Fix: Make one random Idempotency-Key")
	assert.Empty(t, fatal(func() { cloud.RequirePass("key-changed-on-retry:createVolume") }))
}

func TestAMistakeInTheTestNamesItsCause(t *testing.T) {
	t.Parallel()
	fake := new(fakeT)
	defer fake.end()
	cloud := onceplanetest.Start(fake)
	for want, mistake := range map[string]func(){
		"did you mean createVolume": func() { cloud.Arm(onceplanetest.Fault{Operation: "CreateVolume", Kind: onceplanetest.Hold}) },
		"did you mean gave-up":      func() { cloud.RequirePass("giveup") },
		"at most ten years":         func() { cloud.Advance(math.MaxInt64) },
		"did you mean stopInstance": func() { cloud.RequirePass("gave-up:stopInstances") },
		"quotas.volumes":            func() { onceplanetest.Start(fake, onceplanetest.Quota("volumes", -1)) },
		"rate_limit.per_second":     func() { onceplanetest.Start(fake, onceplanetest.RateLimit(0, 5)) },
		"did you mean volumes":      func() { onceplanetest.Start(fake, onceplanetest.Quota("volume", 1)) },
		"rate_limit.burst":          func() { onceplanetest.Start(fake, onceplanetest.RateLimit(1, -1)) },
	} {
		assert.Contains(t, fatal(mistake), want)
	}
}

func TestAHeldRequestIsAwaitedAndReleased(t *testing.T) {
	t.Parallel()
	cloud := onceplanetest.Start(t)
	hold := cloud.Arm(onceplanetest.Fault{Operation: "createVolume", Kind: onceplanetest.Hold})
	first := make(chan int)
	go func() { first <- createVolume(cloud, sameKey) }()

	hold.Await(1)
	assert.Equal(t, http.StatusConflict, createVolume(cloud, sameKey))
	hold.Release()
	assert.Equal(t, http.StatusAccepted, <-first)
	cloud.RequirePass()
}

func TestOptionsSetTheSandboxAndAdvanceCountsAsWaiting(t *testing.T) {
	t.Parallel()
	cloud := onceplanetest.Start(t, onceplanetest.Frozen(), onceplanetest.Quota("volumes", 1), onceplanetest.RateLimit(0.001, 1))
	assert.Equal(t, http.StatusAccepted, createVolume(cloud, rand.Text))
	assert.Equal(t, http.StatusTooManyRequests, createVolume(cloud, sameKey))
	cloud.Advance(-time.Hour)
	cloud.Advance(1000 * time.Second)
	assert.Equal(t, http.StatusConflict, createVolume(cloud, sameKey))
	cloud.RequirePass()
}

func TestTheServerEndsWithTheTestThoughARequestIsHeld(t *testing.T) {
	t.Parallel()
	fake := new(fakeT)
	cloud := onceplanetest.Start(fake)
	hold := cloud.Arm(onceplanetest.Fault{Operation: "*", Kind: onceplanetest.Hold})
	held := make(chan int)
	go func() { held <- createVolume(cloud, sameKey) }()
	hold.Await(1)

	fake.end()
	assert.Equal(t, http.StatusServiceUnavailable, <-held)
	assert.Zero(t, createVolume(cloud, sameKey))
}

func TestEveryKindOfFaultHasAConstant(t *testing.T) {
	kinds := []onceplanetest.Kind{
		onceplanetest.Reject, onceplanetest.DropBefore, onceplanetest.DropAfter, onceplanetest.Truncate,
		onceplanetest.ErrorAfter, onceplanetest.ErrorDuring, onceplanetest.Hold, onceplanetest.Interrupt,
		onceplanetest.ProviderTimeout, onceplanetest.FailOperation, onceplanetest.ConcurrentEdit, onceplanetest.Delay,
		onceplanetest.BadGateway, onceplanetest.Unavailable, onceplanetest.ThrottleDate, onceplanetest.Hang,
		onceplanetest.Crash, onceplanetest.StaleRead, onceplanetest.SlowOperations, onceplanetest.ShortPages, onceplanetest.NewFields,
		onceplanetest.Outage, onceplanetest.DropThenOutage,
	}
	running, err := server.New(server.Config{CloudSpec: onceplane.Spec()})
	require.NoError(t, err)
	defer running.Close()
	var known []onceplanetest.Kind
	for _, row := range running.Sandboxes.Kinds() {
		known = append(known, onceplanetest.Kind(row.Kind))
	}
	assert.ElementsMatch(t, known, kinds)
}
