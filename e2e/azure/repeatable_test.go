package azure_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

const (
	accepted = "accepted"
	rejected = "rejected"

	outsideWindow = "RepeatabilityFirstSentOutsideWindow"
)

func TestRepeatIsReplayedWithItsBodyAndLinks(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	for _, call := range []struct {
		path, body, link string
		status           int
	}{{rooms, "{}", "Location", 201}, {send, aMail, "Operation-Location", 202}} {
		key := once()
		first := c.is(c.Post(call.path, call.body, key), call.status, accepted)
		again := c.is(c.Post(call.path, call.body, key), call.status, accepted)
		assert.Equal(t, first.Body, again.Body)
		assert.Equal(t, first.Header.Get(call.link), again.Header.Get(call.link))
		c.Get(again.Header.Get(call.link)).Is(200)
	}
	assert.Len(t, c.rooms(), 1)
	assert.Len(t, c.mails(), 1)
}

func TestWithNeitherHeaderARepeatRunsAgain(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	for range 2 {
		c.is(c.Post(rooms, "{}", rig.Key("not this API's header")), 201, "")
	}
	assert.Len(t, c.rooms(), 2)
}

func TestOneHeaderOfTheTwoIsRejected(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	for _, header := range []string{requestID, firstSent} {
		a := c.is(c.Post(rooms, "{}", once(), rig.Header(header)), 400, rejected)
		assert.Contains(t, c.refused(a, 400, "InvalidRepeatabilityHeaders"), header)
	}
	assert.Empty(t, c.rooms())
}

func TestBadGUIDOrDateIsRejected(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	id, now := uuid.NewString(), time.Now().UTC()
	date := httpDate(now)
	for header, cases := range map[string][][]string{
		requestID: {{""}, {"order-17"}, {id[:35]}, {"{" + id + "}"}, {strings.ReplaceAll(id, "-", "")}, {id, id}},
		firstSent: {
			{""}, {now.Format(time.RFC3339)}, {now.Format(time.RFC1123)}, {date, date},
			// http.ParseTime takes all of these.
			{now.Format("Monday, 02-Jan-06 15:04:05 GMT")}, {now.Format(time.ANSIC)}, {strings.ToLower(date[:11]) + date[11:]},
			{httpDate(now.AddDate(0, 0, 1))[:3] + date[3:]}, {strings.Replace(date, " GMT", ".5 GMT", 1)},
		},
	} {
		for _, values := range cases {
			a := c.is(c.Post(rooms, "{}", once(), rig.Header(header, values...)), 400, rejected)
			assert.Contains(t, c.refused(a, 400, "InvalidRepeatabilityHeaders"), header, values)
		}
	}
	assert.Empty(t, c.rooms())
}

func TestGUIDIsOneKeyInAnyCase(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	id, now := uuid.NewString(), time.Now()
	for _, spelling := range []string{id, strings.ToUpper(id), `"` + id + `"`} {
		c.is(c.Post(rooms, "{}", dated(spelling, now)), 201, accepted)
	}
	assert.Len(t, c.rooms(), 1)
}

func TestRequestIDIsPrivateToItsPrincipal(t *testing.T) {
	t.Parallel()
	server, key := rig.Shared(t), once()
	for _, c := range []*tenant{tenantOf(t, server, ""), tenantOf(t, server, "")} {
		made := rig.As[room](c.is(c.Post(rooms, "{}", key), 201, accepted))
		assert.Equal(t, []room{made}, c.rooms())
	}
}

func TestAnotherRequestUnderTheIDIsRejected(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	id, now := uuid.NewString(), time.Now()
	const body = `{"pstnDialOutEnabled": true, "participants": {}}`
	c.Post(rooms, body, dated(id, now)).Is(201)
	for _, other := range []*rig.Answer{
		c.Post(rooms, "{}", dated(id, now)),
		c.Post("/rooms?api-version=other", body, dated(id, now)),
		c.Post("/emails:send?api-version=2025-03-13", body, dated(id, now)),
		c.Post(rooms, body, dated(id, now.Add(-time.Second))),
	} {
		c.refused(c.is(other, 400, rejected), 400, "RepeatabilityRequestMismatch")
	}
	c.is(c.Post(rooms, `{"participants":{},"pstnDialOutEnabled":true}`, dated(id, now)), 201, accepted)
	assert.Len(t, c.rooms(), 1)
	assert.Empty(t, c.mails())
}

func TestClientErrorIsReplayed(t *testing.T) {
	t.Parallel()
	c, key := newTenant(t), once()
	first := c.is(c.Post(send, "{}", key), 400, accepted)
	again := c.is(c.Post(send, "{}", key), 400, accepted)
	assert.Equal(t, c.refused(first, 400, "BadRequest"), c.refused(again, 400, "BadRequest"))
	assert.EqualValues(t, "replayed", c.box.Journal()[1].Outcome)
	c.is(c.Post(send, aMail, key), 400, rejected)
}

func TestRepeatAfterAServerErrorRuns(t *testing.T) {
	t.Parallel()
	c, key := newTenant(t), once()
	c.box.Arm("createRoom", "reject", `"status": 500`)
	c.refused(c.is(c.Post(rooms, "{}", key), 500, rejected), 500, "InternalServerError")
	c.is(c.Post(rooms, "{}", key), 201, accepted)
	assert.Len(t, c.rooms(), 1)
}

func TestRepeatWhileTheFirstRunsIsAcceptedWith409(t *testing.T) {
	t.Parallel()
	c, key := newTenant(t), once()
	finish := c.inFlight("sendEmail", send, aMail, key)
	c.refused(c.is(c.Post(send, aMail, key), 409, accepted), 409, "RepeatabilityRequestInProgress")
	finish()
	c.is(c.Post(send, aMail, key), 202, accepted)
	assert.Len(t, c.mails(), 1)
}

func TestDeadOwnerBlocksTheIDUntilTheWindowEnds(t *testing.T) {
	t.Parallel()
	c, key := newTenant(t), once()
	c.box.Arm("createRoom", "interrupt")
	c.Lose(rooms, "{}", key)
	c.box.Advance(4 * time.Minute)
	c.is(c.Post(rooms, "{}", key), 409, accepted)
	c.box.Advance(time.Minute)
	c.is(c.Post(rooms, "{}", key), 412, rejected)
	assert.Empty(t, c.rooms())
}

func TestIDIsKeptFiveMinutesFromFirstSentAndThenRejected(t *testing.T) {
	t.Parallel()
	c := tenantOf(t, rig.Shared(t), `{"frozen": true}`)
	key := dated(uuid.NewString(), c.box.CreatedAt.Add(-3*time.Minute))
	c.Post(rooms, "{}", key).Is(201)
	c.box.Advance(2*time.Minute - time.Second) // the date has lost its fraction of a second
	c.is(c.Post(rooms, "{}", key), 201, accepted)
	for _, by := range []time.Duration{time.Second, 48 * time.Hour} {
		c.box.Advance(by)
		c.refused(c.is(c.Post(rooms, "{}", key), 412, rejected), 412, outsideWindow)
	}
	assert.Len(t, c.rooms(), 1)
}

func TestExpiredIDCannotComeBackUnderAFreshDate(t *testing.T) {
	t.Parallel()
	c, id := tenantOf(t, rig.Shared(t), `{"frozen": true}`), uuid.NewString()
	c.Post(rooms, "{}", dated(id, c.box.CreatedAt)).Is(201)
	c.box.Advance(59 * time.Minute)
	c.is(c.Post(rooms, "{}", dated(id, c.box.CreatedAt.Add(59*time.Minute))), 412, rejected)
}

func TestFirstSentOutsideTheWindowIsRejected(t *testing.T) {
	t.Parallel()
	c, now := newTenant(t), time.Now()
	for _, date := range []time.Time{now.Add(-301 * time.Second), now.Add(330 * time.Second), {}, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)} {
		message := c.refused(c.is(c.Post(rooms, "{}", dated(uuid.NewString(), date)), 412, rejected), 412, outsideWindow)
		assert.Contains(t, message, "First-Sent header was not in the 5 minute window")
		assert.Contains(t, message, "client's clock")
	}
	assert.Empty(t, c.rooms())
	for _, off := range []time.Duration{-270 * time.Second, 290 * time.Second} {
		c.is(c.Post(rooms, "{}", dated(uuid.NewString(), time.Now().Add(off))), 201, accepted)
	}
}

func TestWindowIsCheckedBeforeTheLookUp(t *testing.T) {
	t.Parallel()
	c, id := newTenant(t), uuid.NewString()
	c.Post(rooms, "{}", dated(id, time.Now())).Is(201)
	c.is(c.Post(rooms, "{}", dated(id, time.Now().Add(-time.Hour))), 412, rejected) // the look-up would say 400
}

func TestNewIDMayBeDatedByEitherClock(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.box.Advance(24 * time.Hour)
	for _, off := range []time.Duration{0, 24 * time.Hour} {
		key := dated(uuid.NewString(), time.Now().Add(off))
		first := c.Post(rooms, "{}", key).Is(201)
		require.Equal(t, first.Body, c.Post(rooms, "{}", key).Is(201).Body)
	}
	c.Post(rooms, "{}", dated(uuid.NewString(), time.Now().Add(12*time.Hour))).Is(412)
}

func TestEveryAnswerHasAResultAndRejectedMeansNothingRan(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	c := tenantOf(t, server, "")
	c.is(c.Post("/rooms/a/b/c", "{}", once()), 404, rejected)
	c.is(c.Do(http.MethodPut, rooms, "{}", once()), 405, rejected)
	c.is(c.Post(rooms, "{}", once(), rig.Header("Content-Encoding", "br")), 415, rejected)
	c.box.Arm("createRoom", "reject", `"status": 429`, `"retry_after": 2`)
	assert.Equal(t, "2", c.is(c.Post(rooms, "{}", once()), 429, rejected).Header.Get("Retry-After"))
	c.tamper = rig.Header("Authorization")
	c.is(c.Post(rooms, "{}", once()), 401, rejected)
	c.tamper = nil
	assert.Empty(t, c.rooms())

	c.box.Arm("createRoom", "error_after", `"status": 503`)
	c.is(c.Post(rooms, "{}", once()), 503, accepted)
	c.box.Arm("createRoom", "error_during", `"status": 524`)
	c.refused(c.is(c.Post(rooms, "{}", once()), 524, accepted), 524, "ServerError")

	limited, key := tenantOf(t, server, `{"frozen": true, "rate_limit": {"per_second": 0.01, "burst": 1}}`), once()
	limited.Get(rooms).Is(200)
	limited.refused(limited.is(limited.Post(rooms, "{}", key), 429, rejected), 429, "TooManyRequests")
	limited.box.Advance(2 * time.Minute)
	limited.is(limited.Post(rooms, "{}", key), 201, accepted)
}

func TestReadsIgnoreTheHeaders(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		c.is(c.Do(method, rooms, "", rig.Header(requestID, "no GUID")), 200, "")
		c.is(c.Do(method, "/rooms/none", "", once()), 404, "")
	}
}

func TestWriteWithoutRepeatabilityAnswers501(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	made := rig.As[room](c.Post(rooms, "{}").Is(201))
	for _, a := range []*rig.Answer{
		c.Do(http.MethodPatch, "/rooms/"+made.ID, `{"pstnDialOutEnabled": true}`, once()),
		c.Do(http.MethodPatch, "/rooms/"+made.ID+"/participants", "{}", once()),
		c.Do(http.MethodDelete, "/rooms/"+made.ID, "", once(), rig.Header(firstSent)),
	} {
		c.refused(c.is(a, 501, rejected), 501, "NotImplemented")
	}
	assert.Equal(t, []room{made}, c.rooms())
}

func TestCleanUpCallsAreNotOffered(t *testing.T) {
	t.Parallel()
	c, id, now := newTenant(t), uuid.NewString(), time.Now()
	c.Post(rooms, "{}", dated(id, now)).Is(201)
	c.box.Cloud.Do(http.MethodDelete, c.Base+"/$RepeatableRequestWithRequestID/"+id, "").Is(404)
	c.Post(rooms, "{}", dated(id, now)).Is(201)
	assert.Len(t, c.rooms(), 1)
}
