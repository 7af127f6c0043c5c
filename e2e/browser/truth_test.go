package browser_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestTheTimelineSaysWhetherAnAbandonedWriteTookEffect(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	clearJournal := func() { sandbox.Admin.Do(http.MethodDelete, "/journal", "").Is(http.StatusNoContent) }
	key := rig.NewKey()
	held := sandbox.Arm("createVolume", "error_during", `"delay_ms": 300000`)
	sandbox.Cloud.Post(volumes, aVolume, key).Is(http.StatusGatewayTimeout)
	b.shows(".gist", "It is still running, and may yet take effect.")

	clearJournal()
	sandbox.Cloud.Post(volumes, aVolume, key).Is(http.StatusConflict)
	b.shows(".gist", "It may have taken effect through an earlier attempt")

	sandbox.Release(held)
	clearJournal()
	sandbox.Arm("createVolume", "drop_after")
	sandbox.Cloud.Lose(volumes, aVolume, key)
	b.shows(attempts, "replayed")
	b.shows(".gist", "It did in fact take effect.")

	clearJournal()
	sandbox.Arm("createVolume", "drop_before")
	sandbox.Cloud.Lose(volumes, aVolume, rig.NewKey())
	b.shows(".gist", "It never took effect.")
}

func TestTheTimelineSaysHowAnOperationEnds(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	sandbox := server.Sandbox(`{"frozen": true, "operation_delay_ms": 1000}`)
	b := open(t, server.URL, "/console/"+sandbox.ID+"/timeline")
	overtaken := sandbox.Cloud.Create(volumes, aVolume)
	b.shows(".ending", "its operation is running")

	sandbox.Cloud.Do(http.MethodDelete, volumes+"/"+overtaken, "").Is(http.StatusAccepted)
	sandbox.Arm("sendEmail", "fail_operation", `"code": "bounced"`)
	sendMail(t, sandbox, "Hello", "Hello")
	sandbox.Advance(time.Second)
	b.shows(requests, "sendEmail", "deleteVolume", "createVolume")
	b.shows(".ending", "its operation failed bounced", "its operation failed superseded")
	b.checkLayout("timeline-failed")

	running := server.Sandbox(`{"operation_delay_ms": 3600000}`)
	running.Cloud.Create(volumes, aVolume)
	running.Advance(time.Hour - 3*time.Second)
	b.visit("/console/" + running.ID + "/timeline")
	b.shows(attempts, "executed")
	b.shows(".ending") // once it is due, though no request has come
}

func TestTheKeysPageListsEveryKindOfKeyAndFindsItInAnyCase(t *testing.T) {
	t.Parallel()
	const operationID = "0f8fad5b-d9cb-469f-a165-70867728950e"
	sandbox, b := console(t, "keys")
	sendMail(t, sandbox, "Hello", "Hello", rig.Header("Operation-Id", operationID))
	sendMail(t, sandbox, "Hello", "Hello", rig.Header("Operation-Id", operationID))
	sendChat(t, sandbox, "chat-1")
	b.shows("tbody tr", "chat-1 clientMessageId 201 sendChatMessage", operationID+" Operation-Id 202 sendEmail")
	b.shows(".empty")

	sandbox.Cloud.Post(volumes, aVolume, rig.Key("Nightly-1"))
	sandbox.Cloud.Post(volumes, aVolume, rig.Key("Nightly-10"))
	b.paste("[name=key]", "nIGHTLY-1")
	b.shows("tbody tr", "Nightly-1 ● completed")
	b.paste("[name=key]", strings.ToUpper(operationID))
	b.shows("tbody tr", operationID)
	b.follow("tbody a")
	b.shows(attempts, "executed", "replayed")
	b.paste("[name=key]", "NIGHTLY-1")
	b.shows("article header", "Nightly-1")
}

func TestAFilteredListCountsOnlyWhatMatches(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "state")
	for n := range 14 {
		sandbox.Cloud.Create(volumes, fmt.Sprintf(`{"name": "data-%d", "size_gb": 1}`, n%2))
	}
	b.shows(".shelf a", "latest 5 of 14")
	b.paste("[name=name]", "data-1")
	b.shows(".shelf a", "latest 5 that match")
	b.follow(".shelf a")
	assert.Len(t, b.texts("tbody tr"), 7)
}

func TestStartFollowsAServerThatIsStartedAgain(t *testing.T) {
	t.Parallel()
	first := rig.Serve(t, "--db=")
	b := open(t, first.URL, "/")
	b.shows("#server", "State is kept in memory")
	first.Stop(os.Interrupt)
	rig.Serve(t, "--addr="+strings.TrimPrefix(first.URL, "http://"), "--db="+t.TempDir()+"/state.db", "--api-token=pc_another")
	b.shows("#server", "State is kept in a SQLite file")
	b.shows("pre", "Bearer pc_another", "ONCEPLANE_TOKEN=pc_another")
}

func TestTheSampleRequestStillWorksADayLater(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	sandbox := server.Sandbox(`{"frozen": true}`)
	b := open(t, server.URL, "/?sandbox="+sandbox.ID)
	runSample := func() {
		sample := regexp.MustCompile(`Idempotency-Key: (.*?)'.*-d '(.*)'`).FindStringSubmatch(b.texts("#first pre")[0])
		require.NotNil(t, sample)
		for range 2 {
			sandbox.Cloud.Post(volumes, sample[2], rig.Key(sample[1])).Is(http.StatusAccepted)
		}
	}
	runSample()
	const expected = "key-repeated is expected when you send a request twice by hand"
	b.shows("#first", expected)
	b.follow("#first a")
	b.shows("#verdict", expected)
	b.checkLayout("timeline-repeated")
	b.back()
	sandbox.Advance(24 * time.Hour)
	b.shows("#sandbox", "24 h ahead")
	runSample()
	assert.Equal(t, 2, sandbox.Cloud.Count(volumes))
}
