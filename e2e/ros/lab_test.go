package ros_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// findings are the verdict's, each as "severity rule".
func (a *account) findings() (all []string) {
	a.t.Helper()
	for _, f := range a.Verdict().Findings {
		all = append(all, fmt.Sprint(f.Severity, " ", f.Rule))
	}
	return all
}

func TestACorrectRetryAfterEachFaultLeavesOneStack(t *testing.T) {
	t.Parallel()
	server := open(t, "").server
	for _, c := range []struct {
		kind   string
		more   []string
		status int // 0 for no whole answer
		code   string
		made   bool
	}{
		{kind: "reject", status: 503, code: "ServiceUnavailable"},
		{kind: "reject", more: []string{`"status": 429`, `"retry_after": 1`}, status: 429, code: "Throttling"},
		{kind: "drop_before"},
		{kind: "drop_after", made: true},
		{kind: "truncate", made: true},
		{kind: "error_after", status: 500, code: "InternalError", made: true},
		{kind: "error_during", more: []string{`"delay_ms": 1`}, status: 504, code: "ServiceUnavailable", made: true},
		{kind: "interrupt"},
		{kind: "hold", more: []string{`"delay_ms": 1`}, status: 200, made: true},
		{kind: "delay", more: []string{`"delay_ms": 1`}, status: 200, made: true},
	} {
		a := openOn(t, server, "")
		a.Arm("CreateStack", c.kind, c.more...)
		if c.status == 0 {
			a.lose("CreateStack", aStack("one"))
		} else {
			a.call("CreateStack", aStack("one")).refused(c.status, c.code)
		}
		require.Eventually(t, func() bool { return !a.Journal()[0].Running }, time.Minute, time.Millisecond)
		assert.Equal(t, c.made, a.Journal()[0].Committed, c.kind)

		a.Advance(3 * time.Minute)
		a.call("CreateStack", aStack("one")).ok()

		assert.Equal(t, 1, a.stacks(), c.kind)
		assert.EqualValues(t, "pass", a.Verdict().Result, c.kind)
		if c.status == 200 {
			assert.Equal(t, []string{"warning key-repeated"}, a.findings(), c.kind)
		} else {
			assert.Empty(t, a.findings(), c.kind)
		}
	}
}

func TestFailOperationFailsEachWriteAfterItsAnswer(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	a.Arm("CreateStack", "fail_operation", `"code": "no_capacity"`)
	assert.Contains(t, a.expect(a.create(web(t)), "CREATE_ROLLBACK_COMPLETE").StatusReason, "no_capacity")

	id := a.create(web(t))
	a.Arm("UpdateStack", "fail_operation")
	a.update(id, empty).ok()
	a.expect(id, "ROLLBACK_COMPLETE")

	a.Arm("DeleteStack", "fail_operation")
	a.call("DeleteStack", params{"StackId": id}).ok()
	a.expect(id, "DELETE_FAILED")
	assert.Equal(t, 5, a.inCloud())
}

func TestTheRateLimitIsThrottling(t *testing.T) {
	t.Parallel()
	a := open(t, `{"rate_limit": {"per_second": 0.01, "burst": 1}}`)
	a.call("ListStacks", nil).ok()

	throttled := a.call("CreateStack", aStack("one"))

	throttled.refused(http.StatusTooManyRequests, "Throttling")
	assert.NotEmpty(t, throttled.header.Get("Retry-After"))
}

func TestTheJournalKnowsARetryAndMasksItsSignature(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	requests := []*request{
		a.v1(http.MethodGet, "CreateStack", aStack("one")), a.v1(http.MethodPost, "CreateStack", aStack("one")),
		a.v3("CreateStack", aStack("one")), a.v3("CreateStack", aStack("one").with("StackName", "other")),
	}
	for _, r := range requests {
		a.send(r)
	}

	entries := a.Journal()
	require.Len(t, entries, 4)
	for i, outcome := range []string{"executed", "replayed", "replayed", "mismatch"} {
		e := entries[i]
		assert.Equal(t, []string{"ros", "CreateStack", "one", outcome}, []string{e.API, e.Operation, e.Key, string(e.Outcome)})
		assert.Equal(t, i < 3, e.Fingerprint == entries[0].Fingerprint)
	}
	require.Len(t, entries[0].Effects, 1)
	assert.Equal(t, "stack", entries[0].Effects[0].Noun)
	assert.Contains(t, entries[0].Query, "&Signature=***&")
	assert.Contains(t, entries[1].Request.Body, "&Signature=***&")
	assert.Equal(t, "ACS3-HMAC-SHA256 ***", entries[2].Request.Headers["Authorization"])
}

func TestTheVerdictOnWhatFollowsALostCreateStack(t *testing.T) {
	t.Parallel()
	server := open(t, "").server
	for name, c := range map[string]struct {
		then func(a *account, lost *request)
		want []string
	}{
		"signs afresh": {func(a *account, _ *request) { a.call("CreateStack", aStack("one")) }, nil},
		"resends":      {func(a *account, lost *request) { a.send(lost) }, []string{"error signature-replayed"}},
		"keeps an old date": {func(a *account, _ *request) {
			a.send(a.v3("CreateStack", aStack("one"), "x-acs-date", date(-time.Hour)))
		}, []string{"warning signature-replayed"}},
		"changes the token": {func(a *account, _ *request) { a.call("CreateStack", aStack("two")) }, []string{"error key-changed-on-retry"}},
		"lists, then makes another": {func(a *account, _ *request) {
			a.stacks()
			a.call("CreateStack", aStack("two"))
		}, nil},
		"lists another region": {func(a *account, _ *request) {
			a.call("ListStacks", params{"RegionId": "cn-beijing"})
			a.call("CreateStack", aStack("two"))
		}, []string{"error key-changed-on-retry"}},
		"changes a parameter": {func(a *account, _ *request) {
			a.call("CreateStack", aStack("one").with("StackName", "other"))
			a.call("CreateStack", aStack("one"))
		}, []string{"error key-reused"}},
	} {
		a := openOn(t, server, "")
		a.Arm("CreateStack", "drop_after")
		lost := a.v3("CreateStack", aStack("one"))
		_, err := a.try(lost)
		require.Error(t, err)

		c.then(a, lost)

		assert.Equal(t, c.want, a.findings(), name)
	}
}

func TestReadingTheStackClosesALostUpdate(t *testing.T) {
	t.Parallel()
	server := open(t, "").server
	for action, want := range map[string][]string{"GetStack": nil, "ListStackEvents": nil, "": {"error key-changed-on-retry"}} {
		a := openOn(t, server, "")
		id := a.create(described, "ClientToken", "one")
		a.Arm("UpdateStack", "drop_after")
		a.lose("UpdateStack", params{"StackId": id, "TemplateBody": empty, "ClientToken": "two"})
		if action != "" {
			a.call(action, params{"StackId": id}).ok()
		}

		a.update(id, empty, "ClientToken", "three").refused(http.StatusBadRequest, "NotSupported")

		assert.Equal(t, want, a.findings(), action)
	}
}

func TestWaitingOutActionInProgressIsNoFinding(t *testing.T) {
	t.Parallel()
	a := open(t, stepwise)
	stack := params{"StackId": a.create(empty, "ClientToken", "one")}
	for range 2 {
		a.call("DeleteStack", stack).refused(http.StatusConflict, "ActionInProgress")
		a.Advance(time.Second / 2)
	}
	a.call("DeleteStack", stack).ok()

	assert.Empty(t, a.findings())
}

func TestAResetEmptiesTheSandboxOfStacksAndTokens(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	first := a.call("CreateStack", aStack("one")).ok().StackID

	a.Admin.Post("/reset", "")

	assert.Zero(t, a.stacks())
	assert.NotEqual(t, first, a.call("CreateStack", aStack("one")).ok().StackID)
}

func TestTheJournalShowsNoPasswordOfAStack(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	stack := aStack("one").with("TemplateBody", web(t), "Parameters.1.ParameterKey", "Password", "Parameters.1.ParameterValue", "hunter2")
	a.send(a.v1(http.MethodGet, "CreateStack", stack)).ok()
	a.send(a.v1(http.MethodPost, "CreateStack", stack)).ok()
	a.send(a.v3("CreateStack", stack)).ok()

	assert.Contains(t, a.Journal()[0].Query, "Parameters.1.ParameterKey=Password&Parameters.1.ParameterValue=***")
	for _, records := range []string{"/journal", "/keys"} {
		assert.NotRegexp(t, "hunter2|s3cret", string(a.Admin.Get(records).Body))
	}
}
