package cloud_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

// classOf applies the manual's table of retry classes to an operation, without a look at its x-idempotency.
func classOf(op operation) string {
	is := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(op.OperationID) }
	switch {
	case is(`^(rotate|send)`):
		return "N"
	case is(`Tags$`):
		return "T"
	case is(`^update(Instance|Volume|Network|Subnet|Router|Interface|SecurityGroup)$`):
		return "M"
	case is(`User|Invitation|RoleAssignment|ServiceAccount|ApiToken`):
		return "U"
	case is(`^(create|clone|restore)`) && op.success() == http.StatusAccepted:
		return "R"
	}
	return "O"
}

// A trial is one write, ready to be sent in a sandbox of its own.
type trial struct {
	project
	t       *testing.T
	sandbox *rig.Sandbox
	call    call
}

func TestEveryWriteKeepsItsRetryClass(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	proofs := map[string][]func(trial){
		"R": {needsAKey, replays(isRefusedAsExpired)},
		"O": {runsWithoutAKey, replays(runsAsNew)},
		"U": {runsWithoutAKey, needsAUUID, replays(stillReplays)},
		"M": {needsTheCurrentTag},
		"T": {runsEveryTime, runsWithoutAKey},
		"N": {runsEveryTime},
	}
	for _, op := range operations() {
		if !op.isWrite() {
			continue
		}
		class := classOf(op)
		t.Run(class+"/"+op.OperationID, func(t *testing.T) {
			key, ifMatch := op.header("Idempotency-Key"), op.header("If-Match")
			assert.Equal(t, class == "R" || class == "O" || class == "U", key != nil, "whether the spec lists the key")
			assert.Equal(t, class == "R", key != nil && key.Required)
			assert.Equal(t, class != "R" && class != "N" && strings.Contains(op.pattern, "{"), ifMatch != nil, "whether the spec lists If-Match")
			assert.Equal(t, class == "M", ifMatch != nil && ifMatch.Required)
			assert.Contains(t, op.Description, "**Retry:**")

			for _, prove := range proofs[class] {
				p, sandbox := newSandbox(t, server, "")
				prove(trial{p, t, sandbox, p.prepare(op)})
			}
		})
	}
}

// takesEffect sends the call, and requires its success and a change that reads show.
func (tr trial) takesEffect(options ...rig.Option) *rig.Answer {
	before := tr.state(tr.call.service())
	answer := tr.send(tr.call, options...).Is(tr.call.success())
	if answer.Status == http.StatusAccepted {
		op := tr.done(answer)
		assert.Equal(tr.t, tr.call.OperationID, op.Kind)
		assert.Equal(tr.t, op.URL, answer.Header.Get("Location"))
	}
	after := tr.state(tr.call.service())
	delete(before, "/operations")
	delete(after, "/operations")
	require.NotEqual(tr.t, before, after, "the write changed no resource")
	return answer
}

// changesNothing sends the call, and requires that no read shows it.
func (tr trial) changesNothing(options ...rig.Option) *rig.Answer {
	before := tr.state(tr.call.service())
	answer := tr.send(tr.call, options...)
	require.Equal(tr.t, before, tr.state(tr.call.service()))
	return answer
}

// currentTag is the ETag of the resource that the path's last parameter names.
func (tr trial) currentTag() string {
	afterID := tr.call.pattern[strings.LastIndex(tr.call.pattern, "}")+1:]
	return tr.Get(strings.TrimSuffix(tr.call.path, afterID)).ETag()
}

func needsAKey(tr trial) {
	tr.changesNothing().Problem(http.StatusBadRequest, "IDEMPOTENCY_KEY_REQUIRED")
}

func needsAUUID(tr trial) {
	assert.Equal(tr.t, []string{"Idempotency-Key"}, wrongFields(tr.changesNothing(rig.Key("attempt-1"))))
}

func runsWithoutAKey(tr trial) {
	if tr.call.header("If-Match") == nil {
		tr.takesEffect()
		return
	}
	tr.changesNothing(rig.IfMatch(`"stale"`)).Problem(http.StatusPreconditionFailed, "PRECONDITION_FAILED")
	tr.takesEffect(rig.IfMatch(tr.currentTag()))
}

func replays(afterADay func(tr trial, key rig.Option, first *rig.Answer)) func(trial) {
	return func(tr trial) {
		key := rig.Key("any text will do")
		if classOf(tr.call.operation) == "U" {
			key = rig.NewKey()
		}
		first := tr.takesEffect(key)
		stillReplays(tr, key, first)
		tr.Post(networks, `{"name": "another request"}`, key).Problem(http.StatusConflict, "key_mismatch")
		tr.sandbox.Advance(24*time.Hour + time.Second)
		afterADay(tr, key, first)
	}
}

func stillReplays(tr trial, key rig.Option, first *rig.Answer) {
	again := tr.changesNothing(key).Is(first.Status)
	assert.Equal(tr.t, string(first.Body), string(again.Body))
	assert.Empty(tr.t, again.Header.Get("Location")+again.Header.Get("ETag"))
}

func isRefusedAsExpired(tr trial, key rig.Option, _ *rig.Answer) {
	tr.changesNothing(key).Problem(http.StatusConflict, "key_expired")
}

func runsAsNew(tr trial, key rig.Option, first *rig.Answer) {
	again := tr.send(tr.call, key)
	assert.NotEqual(tr.t, string(first.Body), string(again.Body))
	assert.NotContains(tr.t, string(again.Body), "key_expired")
}

func needsTheCurrentTag(tr trial) {
	key, tag := rig.NewKey(), rig.IfMatch(tr.currentTag())
	tr.changesNothing(key).Problem(http.StatusPreconditionRequired, "PRECONDITION_REQUIRED")
	first := tr.takesEffect(key, tag)
	assert.Equal(tr.t, tr.currentTag(), first.ETag())
	tr.changesNothing(key, tag).Problem(http.StatusPreconditionFailed, "PRECONDITION_FAILED")
}

func runsEveryTime(tr trial) {
	key := rig.NewKey()
	first := rig.As[api.Resource](tr.takesEffect(key))
	assert.Equal(tr.t, first.Version+1, rig.As[api.Resource](tr.takesEffect(key)).Version)
	tr.takesEffect(rig.Key(strings.Repeat("too long to be a key ", 20) + "."))
}

func TestEveryReadShowsWhatWasMade(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, op := range operations() {
		if op.isWrite() || !strings.HasSuffix(op.pattern, "}") {
			continue
		}
		t.Run(op.OperationID, func(t *testing.T) {
			p, _ := newSandbox(t, server, "")
			c := p.prepare(op)
			id := path(c.path).String()
			collection := strings.TrimSuffix(c.path, "/"+id)
			one := p.send(c).Is(http.StatusOK)

			assert.Equal(t, id, rig.As[api.Resource](one).ID)
			assert.Contains(t, string(p.Get(collection).Body), strings.TrimSpace(string(one.Body)))
			p.Get(collection+"/no-such-id").Problem(http.StatusNotFound, "NOT_FOUND")
			if op.OperationID != "getOperation" {
				p.send(c, rig.Header("If-None-Match", one.ETag())).Is(http.StatusNotModified)
			}
		})
	}
}

func TestEveryCreateExampleReadsBackInTheDefaultSandbox(t *testing.T) {
	t.Parallel()
	type fields = map[string]json.RawMessage
	s := stage{newProject(t), map[string]string{}}
	for _, op := range operations() {
		if !strings.HasPrefix(op.OperationID, "create") {
			continue
		}
		c := s.prepare(op)
		var sent fields
		require.NoError(t, json.Unmarshal([]byte(c.body), &sent))
		shown := rig.Read[fields](s.Client, c.path+"/"+s.idIn(c.path))
		for name, value := range sent {
			assert.JSONEq(t, string(value), string(shown[name]), "%s: %s", op.OperationID, name)
		}
	}
}
