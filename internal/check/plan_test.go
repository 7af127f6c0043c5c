package check_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/check"
	"github.com/onceplane/onceplane/internal/lab/journal"
)

func TestThePlanFollowsEachOperationsRetryClass(t *testing.T) {
	var clean []journal.Entry
	for _, op := range []journal.Operation{
		{ID: "list", Class: journal.ClassRead},
		{ID: ""}, // a request that named no operation
		{ID: "create", Class: journal.ClassRequired, Async: true},
		{ID: "update", Class: journal.ClassConditional},
		{ID: "create", Class: journal.ClassRequired, Async: true},
		{ID: "clone", Class: journal.ClassRequired, Async: true},
		{ID: "value", Class: journal.ClassRequired, AfterTimeout: "hold", API: "another"},
	} {
		clean = append(clean, journal.Entry{Operation: &op})
	}
	const always = "drop_before drop_after truncate error_after reject throttle"
	type plan = map[string]string
	for name, c := range map[string]struct {
		options check.Options
		want    plan
	}{
		"by default": {check.Options{Operations: []string{"create", "update"}},
			plan{"create": always + " drop_then_throttle error_during", "update": always + " concurrent_edit"}},
		"scenarios that must be named": {check.Options{Faults: []string{"provider_timeout", "fail_operation"}},
			plan{"create": "fail_operation", "clone": "fail_operation", "value": "provider_timeout"}},
		"quick": {check.Options{Quick: true, Faults: []string{"reject"}},
			plan{"create": "reject", "update": "reject", "value": "reject"}},
		"quick, with names": {check.Options{Quick: true, Faults: []string{"reject"}, Operations: []string{"create", "clone"}},
			plan{"create": "reject", "clone": "reject"}},
	} {
		runs, err := check.Plan(clean, &c.options)
		require.NoError(t, err)
		got := plan{}
		for _, run := range runs {
			got[run.Operation] = strings.TrimSpace(got[run.Operation] + " " + run.Scenario.Name)
		}
		assert.Equal(t, c.want, got, name)
	}

	_, err := check.Plan(clean, &check.Options{Operations: []string{"create"}, Faults: []string{"reject", "concurrent_edit"}})
	require.ErrorContains(t, err, "concurrent_edit fits none of the writes")
	_, err = check.Plan(clean, &check.Options{Operations: []string{"create", "update"}, Faults: []string{"concurrent_edit"}})
	require.ErrorContains(t, err, "create fits none of the scenarios")
}

func TestTheEstimateCountsWaitsAndJobs(t *testing.T) {
	r := check.Report{Options: check.Options{Faults: []string{"throttle", "drop_then_throttle"}, Jobs: 1}}
	r.Clean.Exit.Duration = 3 * time.Second
	var err error
	r.Runs, err = check.Plan([]journal.Entry{{Operation: &journal.Operation{ID: "create", Class: journal.ClassRequired}}}, &r.Options)
	require.NoError(t, err)
	assert.Equal(t, 8*time.Second, r.Estimate())
	r.Options.Jobs = 16
	assert.Equal(t, 4*time.Second, r.Estimate())
}
