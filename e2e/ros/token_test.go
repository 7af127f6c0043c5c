package ros_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

func aStack(token string) params {
	return params{"StackName": "site", "TemplateBody": empty, "ClientToken": token}
}

func TestClientTokenIsAParameterOfTheQueryOrTheForm(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	first := a.send(a.v1(http.MethodGet, "CreateStack", aStack("one"))).ok()

	assert.Equal(t, first.StackID, a.send(a.v1(http.MethodPost, "CreateStack", aStack("one"))).ok().StackID)
	assert.Equal(t, 1, a.stacks())
}

func TestWithoutAClientTokenACreateIsUnprotected(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for range 2 {
		r := a.v3("CreateStack", params{"StackName": "site", "TemplateBody": empty})
		r.header.Set("Idempotency-Key", "not this dialect's")
		a.send(r).ok()
	}

	assert.Equal(t, 2, a.stacks())
}

func TestClientTokenIsUpTo64ASCIICharacters(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for token, cause := range map[string]string{strings.Repeat("x", 65): "the limit is 64", "令牌": "ASCII", "a\nb": "ASCII", "": "empty"} {
		assert.Contains(t, a.call("CreateStack", aStack(token)).refused(http.StatusBadRequest, "InvalidParameter"), cause)
	}
	assert.Zero(t, a.stacks())

	for _, token := range []string{strings.Repeat("x", 64), `a b&c=d+"e"/~*`} {
		first := a.call("CreateStack", aStack(token)).ok()
		assert.Equal(t, first.StackID, a.call("CreateStack", aStack(token)).ok().StackID)
	}
}

func TestClientTokenIsCaseSensitive(t *testing.T) {
	t.Parallel()
	a := open(t, "")

	assert.NotEqual(t, a.call("CreateStack", aStack("token")).ok().StackID, a.call("CreateStack", aStack("TOKEN")).ok().StackID)
}

func TestClientTokenIsScopedToTheAccount(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	other := openOn(t, a.server, "")
	mine := a.call("CreateStack", aStack("one")).ok().StackID

	assert.NotEqual(t, mine, other.call("CreateStack", aStack("one")).ok().StackID)
	other.call("GetStack", params{"StackId": mine}).refused(http.StatusNotFound, "StackNotFound")
	a.call("CreateStack", aStack("one").with("RegionId", "cn-beijing")).refused(http.StatusBadRequest, "InvalidIdempotenceParameter")
	a.Cloud.Post(volumes, `{"name": "data", "size_gb": 1}`, rig.Key("one")).Operation()
}

func TestRetrySignedAfreshGivesTheSameStackId(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	first := a.send(a.v3("CreateStack", aStack("one"), "x-acs-date", date(-time.Minute))).ok()

	for _, retry := range []*request{
		a.v3("CreateStack", aStack("one")),
		a.v1(http.MethodPost, "CreateStack", aStack("one").with("Timestamp", date(time.Minute))),
		a.v1(http.MethodGet, "CreateStack", aStack("one").with("Format", "json", "SignatureType", "")),
	} {
		assert.Equal(t, first.StackID, a.send(retry).ok().StackID)
	}
	assert.Equal(t, 1, a.stacks())
}

func TestChangedParameterIsInvalidIdempotenceParameter(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.call("CreateStack", aStack("one")).ok().StackID

	for _, changed := range []params{
		aStack("one").with("StackName", "other"),
		aStack("one").with("TemplateBody", empty+" "),
		aStack("one").with("Tags.1.Key", "added"),
		aStack("one").with("TemplateBody", "a replay comes before validation"),
	} {
		a.call("CreateStack", changed).refused(http.StatusBadRequest, "InvalidIdempotenceParameter")
	}
	assert.Equal(t, id, a.call("CreateStack", aStack("one")).ok().StackID)
	assert.Equal(t, 1, a.stacks())
}

func TestChangedActionIsInvalidIdempotenceParameter(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	both := aStack("one").with("StackId", a.create(described))
	a.call("UpdateStack", both).ok()

	a.call("CreateStack", both).refused(http.StatusBadRequest, "InvalidIdempotenceParameter")
}

func TestChangedClientTokenGivesASecondStack(t *testing.T) {
	t.Parallel()
	a := open(t, "")

	assert.NotEqual(t, a.call("CreateStack", aStack("one")).ok().StackID, a.call("CreateStack", aStack("two")).ok().StackID)
	assert.Equal(t, 2, a.call("ListStacks", params{"StackName.1": "site"}).ok().TotalCount)
}

func TestClientTokenStoresOnlyASuccess(t *testing.T) {
	t.Parallel()
	a := open(t, stepwise)
	a.call("CreateStack", aStack("one").with("TemplateBody", "{}")).refused(http.StatusBadRequest, "InvalidTemplateVersion")
	id := a.call("CreateStack", aStack("one")).ok().StackID

	a.update(id, described, "ClientToken", "two").refused(http.StatusConflict, "ActionInProgress")
	a.Advance(time.Second)
	a.update(id, described, "ClientToken", "two").ok()
}

func TestClientTokenReplayHasAFreshRequestId(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	first := a.call("CreateStack", aStack("one")).ok()
	a.call("DeleteStack", params{"StackId": first.StackID}).ok()

	again := a.call("CreateStack", aStack("one")).ok()

	assert.NotEqual(t, first.RequestID, again.RequestID)
	assert.Equal(t, first.body, strings.Replace(again.body, again.RequestID, first.RequestID, 1))
	assert.Zero(t, a.stacks())
}

func TestClientTokenIsLookedUpBeforeActionInProgress(t *testing.T) {
	t.Parallel()
	a := open(t, stepwise)
	id := a.create(described)
	a.Advance(time.Second)
	a.update(id, empty, "ClientToken", "one").ok()

	assert.Equal(t, id, a.update(id, empty, "ClientToken", "one").ok().StackID)
	a.update(id, empty, "ClientToken", "two").refused(http.StatusConflict, "ActionInProgress")
	a.call("DeleteStack", params{"StackId": id}).refused(http.StatusConflict, "ActionInProgress")
}

func TestClientTokenStillRunningIsLastTokenProcessing(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	fault := a.Arm("CreateStack", "hold")
	held := make(chan *answer, 1)
	go func() {
		got, err := a.try(a.v3("CreateStack", aStack("one")))
		assert.NoError(t, err)
		held <- got
	}()
	require.Eventually(t, func() bool { return rig.Read[admin.FaultList](a.Admin, "/faults").Items[0].Held == 1 }, time.Minute, time.Millisecond)

	assert.Contains(t, a.call("CreateStack", aStack("one")).refused(http.StatusBadRequest, "LastTokenProcessing"), "try it later")
	a.call("CreateStack", aStack("one").with("StackName", "other")).refused(http.StatusBadRequest, "InvalidIdempotenceParameter")

	a.Release(fault)
	assert.Equal(t, (<-held).ok().StackID, a.call("CreateStack", aStack("one")).ok().StackID)
	assert.Equal(t, 1, a.stacks())
}

func TestClientTokenOfADeadOwnerIsBlockedForTwoMinutes(t *testing.T) {
	t.Parallel()
	a := open(t, `{"frozen": true}`)
	a.Arm("CreateStack", "interrupt")
	a.lose("CreateStack", aStack("one"))

	a.Advance(119 * time.Second)
	a.call("CreateStack", aStack("one")).refused(http.StatusBadRequest, "LastTokenProcessing")
	a.Advance(2 * time.Second)
	a.call("CreateStack", aStack("one")).ok()
	assert.Equal(t, 1, a.stacks())
}

func TestClientTokenIsKeptFor24HoursThenRunsAsNew(t *testing.T) {
	t.Parallel()
	a := open(t, `{"frozen": true}`)
	first := a.call("CreateStack", aStack("one")).ok().StackID

	a.Advance(24*time.Hour - time.Second)
	assert.Equal(t, first, a.call("CreateStack", aStack("one")).ok().StackID)
	a.Advance(2 * time.Second)
	second := a.call("CreateStack", aStack("one")).ok().StackID

	assert.NotEqual(t, first, second)
	assert.Equal(t, second, a.call("CreateStack", aStack("one")).ok().StackID)
}

func TestGetStackAcceptsAClientTokenAndIsNeverReplayed(t *testing.T) {
	t.Parallel()
	a := open(t, stepwise)
	get := params{"StackId": a.call("CreateStack", aStack("one")).ok().StackID, "ClientToken": "one"}

	assert.Equal(t, "CREATE_IN_PROGRESS", a.call("GetStack", get).ok().Status)
	a.Advance(time.Second)
	assert.Equal(t, "CREATE_COMPLETE", a.call("GetStack", get).ok().Status)
}

func TestConcurrentRequestsWithOneClientTokenMakeOneStack(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	rig.Together(32, func(int) {
		if got, err := a.try(a.v3("CreateStack", aStack("one"))); assert.NoError(t, err) {
			assert.Contains(t, []string{"", "LastTokenProcessing"}, got.Code)
		}
	})

	assert.Equal(t, 1, a.stacks())
}
