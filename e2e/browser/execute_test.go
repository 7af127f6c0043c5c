package browser_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

// docs opens an API's page for a new sandbox.
func docs(t *testing.T, api string) (*rig.Sandbox, *tab) {
	t.Helper()
	server := rig.Shared(t)
	sandbox := server.Sandbox("")
	return sandbox, open(t, server.URL, "/docs?api="+api+"&sandbox="+sandbox.ID)
}

// execute presses the button, and returns the journal once the page says what became of the request.
func (b *tab) execute(sandbox *rig.Sandbox) []admin.Entry {
	b.t.Helper()
	before := len(sandbox.Journal())
	b.click(".execute")
	require.Eventually(b.t, func() bool { return len(sandbox.Journal()) > before }, patience, patience/2000)
	entries := sandbox.Journal()
	b.until(fmt.Sprintf(`document.querySelector('.outcome a[href$="request=%d"]') !== null`, entries[before].Seq))
	return sandbox.Journal()
}

func outcomes(entries []admin.Entry) (all []string) {
	for _, e := range entries {
		all = append(all, string(e.Outcome))
	}
	return all
}

func valueOf(selector string) string {
	return fmt.Sprintf("document.querySelector(%q).value", selector)
}

func TestACreateSentTwiceFromTheDocsMakesOneVolume(t *testing.T) {
	t.Parallel()
	sandbox, b := docs(t, "cloud")
	b.shows("#operations-volume-createVolume .retry", "R · key required")
	b.checkLayout("docs")
	b.try("createVolume")
	key := valueOf(`[data-param-name="Idempotency-Key"] input`)
	b.until(key + ".length === 36")
	first := eval[string](b, key)
	b.checkLayout("docs-open")

	b.execute(sandbox)
	b.shows(".outcome .mark", "executed")
	assert.Equal(t, []string{"executed", "replayed"}, outcomes(b.execute(sandbox)))
	b.shows(".outcome .mark", "replayed")
	b.shows(".live-responses-table .response .response-col_status", "202")
	assert.Equal(t, 1, sandbox.Cloud.Count(volumes))
	b.script(`document.querySelector(".execute").scrollIntoView({block: "center"}), scrollBy(0, 300)`)
	b.checkLayout("docs-sent")

	b.click(".new-key")
	b.until(fmt.Sprintf("%s !== %q", key, first))
	assert.Equal(t, []string{"executed", "replayed", "read", "executed"}, outcomes(b.execute(sandbox)))
	assert.Equal(t, 2, sandbox.Cloud.Count(volumes))
}

func TestAnExecuteThatLosesItsAnswerIsSentOnce(t *testing.T) {
	t.Parallel()
	sandbox, b := docs(t, "grem")
	b.try("expressValuation")
	b.shows(".new-key", "New key")
	b.checkLayout("docs-grem")
	b.execute(sandbox) // which would leave a used connection
	sandbox.Arm("expressValuation", "drop_after")
	b.click(".new-key")
	b.click(".execute")
	b.shows(".outcome .mark", "lost")
	b.checkLayout("docs-lost")
	assert.Equal(t, []string{"executed", "executed"}, outcomes(sandbox.Journal()))
	assert.Equal(t, []string{"executed", "executed", "replayed"}, outcomes(b.execute(sandbox)))
}

func TestAzuresFirstSentIsTheTimeOfTheFirstExecute(t *testing.T) {
	t.Parallel()
	sandbox, b := docs(t, "azure")
	wait := func(d time.Duration) {
		b.script(fmt.Sprintf(`window.Date = ((Base) => class extends Base {
			constructor(...at) { super(...at); at.length || this.setTime(+this + %d) }
		})(Date)`, d.Milliseconds()))
	}
	wait(-10 * time.Minute) // the form was opened long ago
	b.try("sendEmail")
	b.shows(".new-key", "New key")
	b.click(".new-key")
	b.checkLayout("docs-azure")
	wait(10 * time.Minute)
	b.execute(sandbox)
	wait(time.Minute)
	b.execute(sandbox)
	b.click(".new-key")
	entries := b.execute(sandbox)
	require.Equal(t, []string{"executed", "replayed", "executed"}, outcomes(entries))
	sent := func(e admin.Entry) time.Time {
		at, err := http.ParseTime(e.Request.Headers["Repeatability-First-Sent"])
		require.NoError(t, err)
		return at
	}
	assert.GreaterOrEqual(t, sent(entries[2]).Sub(sent(entries[0])), time.Minute)
}

func TestTheROSFormSendsWhatWasTyped(t *testing.T) {
	t.Parallel()
	const (
		name     = `[data-property-name="StackName"] input`
		template = `[data-property-name="TemplateBody"] textarea`
		// The subnets overlap, so the stack is accepted and then rolled back.
		yaml = `ROSTemplateFormatVersion: '2015-09-01'
Resources:
  Net: {Type: 'ALIYUN::ECS::VPC', Properties: {CidrBlock: 10.0.0.0/16}}
  One: {Type: 'ALIYUN::ECS::VSwitch', Properties: {VpcId: {Ref: Net}, ZoneId: cn-hangzhou-a, CidrBlock: 10.0.1.0/24}}
  Two: {Type: 'ALIYUN::ECS::VSwitch', Properties: {VpcId: {Ref: Net}, ZoneId: cn-hangzhou-a, CidrBlock: 10.0.1.0/24}}`
	)
	sandbox, b := docs(t, "ros")
	b.click(".intro summary")
	b.shows(".intro .description", "The SDKs do that, and so does /docs")
	b.try("CreateStack")
	b.shows(".new-key", "New key")
	b.paste(name, "1.10")
	b.paste(template, yaml)
	b.checkLayout("docs-ros")
	b.execute(sandbox)
	entries := b.execute(sandbox)
	require.Equal(t, []string{"executed", "replayed"}, outcomes(entries))
	assert.Equal(t, "TemplateBody=***&StackName=1.10", entries[0].Request.Body)

	b.click(".btn.reset")
	b.until(valueOf(name) + ` === "web"`)
	b.click(".new-key")
	last := b.execute(sandbox)[2]
	assert.Equal(t, "executed TemplateBody=***&StackName=web", fmt.Sprint(last.Outcome, " ", last.Request.Body))
	assert.Equal(t, map[string]string{"400": "MissingParameter", "404": "StackNotFound", "429": "Throttling"},
		b.errorExamples("Code", "400", "404", "429"))

	b.follow(".bar .end a:last-child")
	b.shows(".ending", "its operation failed CREATE_ROLLBACK_COMPLETE")
}
