//go:build unix

package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	acceptsSend = "accept:\n  - {operation: POST /send, finding: unsafe, reason: The provider takes no key}"
	loseOne     = "onceplane check --fault drop_after"
)

func TestAnAcceptedFindingIsShownInEveryReportAndPasses(t *testing.T) {
	t.Parallel()
	p := newProject(t, "again post /send", acceptsSend+"\njson: out.json\njunit: out.xml\nhtml: out.html")

	got := p.exits(0, "onceplane check --fault drop_before,drop_after,error_after --fail-fast")

	assert.Regexp(t, `drop_after +accepted`, got.output)
	assert.Contains(t, got.prose(), "Reason The provider takes no key")
	assert.Contains(t, got.prose(), "2 accepted, 1 recovered")
	runs := p.report().Runs
	require.Len(t, runs, 3, "--fail-fast does not stop at it")
	assert.False(t, runs[0].Accepted)
	assert.True(t, runs[1].Accepted)
	assert.Equal(t, "unsafe", runs[1].Outcome)
	assert.Equal(t, "The provider takes no key", runs[1].AcceptedBy[0].Reason)
	assert.Contains(t, p.read("out.xml"), `<skipped message="accepted: The provider takes no key"`)
	assert.NotRegexp(t, "<failure|<error", p.read("out.xml"))
	assert.Regexp(t, `(?s)<h2>Accepted</h2>.*The provider takes no key`, p.read("out.html"))
	p.exits(0, loseOne) // and its reports are replaced
}

func TestThePrintedEntryAcceptsThatFindingAndNoOther(t *testing.T) {
	t.Parallel()
	const check = "onceplane check --fault drop_before,drop_after"
	p := newProject(t, "again post /users/42/mails", "")

	entries := p.exits(1, check).entries()
	assert.Equal(t, "accept:\n  - {operation: \"POST /users/{id}/mails\", finding: unsafe-retry, reason: WHY}", entries)
	p.add(entries)
	assert.Empty(t, p.exits(0, check).entries())

	p.setClient("post /users/42/mails || true")
	entries = p.exits(1, check).entries()
	assert.Equal(t, "  - {operation: \"POST /users/{id}/mails\", finding: lost-write, reason: WHY}", entries)
	p.add(entries)
	p.exits(0, check)
}

func TestAnEntryWithAScenarioAcceptsOnlyThatOne(t *testing.T) {
	t.Parallel()
	p := newProject(t, "again post /send", "accept: {operation: POST /send, finding: unsafe, scenario: drop_after, reason: known}")
	p.exits(0, loseOne)
	p.exits(1, "onceplane check --fault error_after")
}

func TestAnAcceptedDuplicateHidesNoOtherDamage(t *testing.T) {
	t.Parallel()
	const order = `echo >> "$ONCEPLANE_RUN_DIR/orders"`
	for name, c := range map[string]struct{ client, settings, entry string }{
		"a duplicate of another operation": {
			client: "both() { post /charges && post /send; }; again both",
			entry:  "operation: POST /charges",
		},
		"a write that is left out": {
			client: "if post /send; then post /charges; else post /send; fi",
			entry:  "finding: lost-write",
		},
		"a row that only the observer shows": {
			client:   "both() { " + order + "; post /send; }; again both",
			settings: `observe: cat "$ONCEPLANE_RUN_DIR/orders" 2>/dev/null | wc -l`,
			entry:    "finding: state-differs",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.client, c.settings+"\n"+acceptsSend)
			entries := p.exits(1, loseOne+" --operation 'POST /send'").entries()
			assert.Contains(t, entries, c.entry)
			p.add(entries)
			p.exits(0, loseOne+" --operation 'POST /send'")
		})
	}
}

func TestAnAcceptedDuplicateHidesNoOtherThatOnlyTheCountShows(t *testing.T) {
	t.Parallel()
	p := newProject(t, `create() { curl -fsS --noproxy '*' "$ONCEPLANE_URL/api/v1/scopes/$ONCEPLANE_PROJECT/$1" \
		-H "Authorization: Bearer $ONCEPLANE_TOKEN" -H "Idempotency-Key: k$$-$((n+=1))" --json "{\"name\": \"n$((n+=1))\", $2}"; }
		both() { create volume/volumes '"size_gb": 1' && create compute/instances '"flavor_id": "small", "image_id": "debian-12"'; }
		again both`, "")
	p.write("onceplane.yaml", "command: sh client.sh\naccept: {operation: createInstance, finding: unsafe, reason: known}")

	got := p.exits(1, loseOne+" --operation createInstance")

	assert.Equal(t, "  - {operation: createVolume, finding: unsafe, reason: WHY}", got.entries())
}

func TestWhatIsUnprovenCanBeAccepted(t *testing.T) {
	t.Parallel()
	for _, finding := range []string{"unproven", "unsafe"} {
		p := newProject(t, "again post /quiet", "")
		p.exits(2, loseOne)
		p.add("accept: {operation: POST /quiet, finding: " + finding + ", reason: known}")
		p.exits(0, loseOne+" --strict")
	}
}

func TestAFindingOfTheCleanRunCanBeAccepted(t *testing.T) {
	t.Parallel()
	const check = "onceplane check --fault drop_before --fail-fast --json out.json"
	p := newProject(t, "", "")
	p.write("onceplane.yaml", "command: sh client.sh\n")
	p.setClient(`create() { curl -fsS --noproxy '*' "$ONCEPLANE_URL/api/v1/scopes/$ONCEPLANE_PROJECT/volume/volumes" \
		-H "Authorization: Bearer $ONCEPLANE_TOKEN" -H "Idempotency-Key: k$$" --json "{\"name\": \"$1\", \"size_gb\": 1}"; }
		again create a; create b || true`)

	entries := p.exits(1, check).entries()
	assert.Contains(t, entries, "finding: key-reused")
	p.add(entries)

	assert.Contains(t, p.exits(0, check).prose(), "In 1 run: the clean run")
	assert.True(t, p.report().Clean.Accepted)
	assert.NotEmpty(t, p.report().Runs)
}

func TestOneFileAcceptsForCheckAndForProbe(t *testing.T) {
	t.Parallel()
	p := newProject(t, `again post /send -H "Idempotency-Key: ${ONCEPLANE_RUN_DIR##*-}"`, "json: out.json\n"+acceptsSend)
	entries := p.exits(1, "onceplane probe --experiment replay").entries()
	assert.Equal(t, "  - {operation: POST /send, finding: replay, reason: WHY}", entries)
	p.add(entries)

	p.exits(0, "onceplane probe --experiment replay")

	assert.Equal(t, "broken", p.report().Runs[0].Outcome)
	assert.True(t, p.report().Runs[0].Accepted)
	assert.NotContains(t, p.shell("onceplane probe").prose(), "matched nothing", "the other entry is check's")
}

func TestAnEntryThatMatchedNothingInAFullPlanIsAWarning(t *testing.T) {
	t.Parallel()
	p := newProject(t, `post /send -H "Idempotency-Key: ${ONCEPLANE_RUN_DIR##*-}"`, `json: out.json
accept:
  - {operation: "*", finding: broken, reason: known}
  - {operation: POST /old, finding: replay, reason: known}`)
	const warning = "onceplane.yaml, line 8 accepts replay on POST /old, but that matched nothing"

	assert.Contains(t, p.exits(0, "onceplane probe").prose(), "Warning: "+warning)
	require.Len(t, p.report().Warnings, 1)
	assert.NotContains(t, p.exits(0, "onceplane probe --experiment replay").prose(), warning)
}

func TestIgnoreDoesNotClaimToExcuseADuplicate(t *testing.T) {
	t.Parallel()
	got := newProject(t, "again post /send", "ignore: unsafe-retry").exits(1, loseOne)
	assert.NotContains(t, got.output, "excused")
	assert.Contains(t, got.prose(), "--ignore does not cover a duplicate")
}
