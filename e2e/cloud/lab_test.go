package cloud_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func (op operation) creates() bool {
	return op.success() == http.StatusCreated || op.isWrite() && classOf(op) == "R"
}

func TestEveryQuotaLimitsEachCreateThatItCounts(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	untried := map[string]bool{}
	for _, op := range operations() {
		if !op.creates() {
			continue
		}
		p, _ := newSandbox(t, server, "")
		create := p.prepare(op)
		before := list[api.Quota](p, "/quotas")
		p.send(create, rig.NewKey()).Is(op.success())
		for i, quota := range list[api.Quota](p, "/quotas") {
			if _, seen := untried[quota.Name]; !seen {
				untried[quota.Name] = true
			}
			if quota.Used == before[i].Used {
				continue
			}
			untried[quota.Name] = false
			full, _ := newSandbox(t, server, fmt.Sprintf(`{"quotas": {%q: %d}}`, quota.Name, quota.Used-1))
			assert.Contains(t, full.send(full.prepare(op), rig.NewKey()).Problem(http.StatusConflict, "quota_exceeded").Detail, quota.Name)
		}
	}
	for name, idle := range untried {
		assert.False(t, idle, "no create counts against %s", name)
	}
}

func TestAFailedActionCanBeDoneAgain(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, op := range operations() {
		if op.success() != http.StatusAccepted || op.creates() {
			continue
		}
		t.Run(op.OperationID, func(t *testing.T) {
			p, sandbox := newSandbox(t, server, "")
			action := p.prepare(op)
			target, _, _ := strings.Cut(action.path, "/actions/")
			before := fieldsOf(p, path(target))
			sandbox.Arm(op.OperationID, "fail_operation")

			failed := rig.Read[api.Operation](p.Client, p.send(action).Operation().URL)

			require.Equal(t, api.OperationStatusFailed, failed.Status)
			if failed.ResourceType == "instance" {
				before["status"] = `"error"`
			}
			assert.Equal(t, before, fieldsOf(p, path(target)))
			if failed.ResourceType != "instance" {
				p.done(p.send(action))
			}
		})
	}
}

// fieldsOf is a resource's fields as JSON, without those that every write changes.
func fieldsOf(p project, at path) map[string]string {
	fields := map[string]string{}
	for name, value := range read[map[string]json.RawMessage](p, at) {
		if name != "version" && name != "updated_at" {
			fields[name] = string(value)
		}
	}
	return fields
}

func TestOnlyTheListThatShowsALostCreateSettlesIt(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, op := range operations() {
		if !op.creates() || !strings.Contains(op.pattern, "/actions/") {
			continue
		}
		for _, other := range operations() {
			if other.isWrite() || other.service() != op.service() || strings.Contains(other.pattern, "{") {
				continue
			}
			p, sandbox := newSandbox(t, server, "")
			create := p.prepare(op)
			sandbox.Arm(op.OperationID, "error_after")
			p.send(create, rig.NewKey()).Is(http.StatusInternalServerError)
			entries := sandbox.Journal()
			made := entries[len(entries)-1].Effects[0].ID
			shown := slices.ContainsFunc(list[api.Resource](p, other.pattern), func(r api.Resource) bool { return r.ID == made })

			p.send(create, rig.NewKey()).Operation()

			assert.Equal(t, shown, sandbox.Verdict().Result == "pass", "%s, then %s", op.OperationID, other.OperationID)
		}
	}
}

func TestAHeadOfTheListDoesNotSettleALostCreate(t *testing.T) {
	t.Parallel()
	p, sandbox := newSandbox(t, rig.Shared(t), "")
	sandbox.Arm("createNetwork", "error_after")
	p.post(networks, `{"name": "net"}`).Is(http.StatusInternalServerError)

	p.Do(http.MethodHead, networks, "").Is(http.StatusOK)
	p.create(networks, `{"name": "net"}`)

	assert.EqualValues(t, "fail", sandbox.Verdict().Result)
}

func TestRefusalsReadAsPlainSentences(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	p, _ := newSandbox(t, server, `{"quotas": {"networks": 0}}`)
	settings := func(body string) string {
		return server.Admin().Post("", body).Problem(http.StatusUnprocessableEntity, "VALIDATION_FAILED").Detail
	}

	assert.Regexp(t, `did you mean routers\?$`, settings(`{"quotas": {"rooters": 1}}`))
	assert.Equal(t, "quotas.routers: number must be at most 1000000000.", settings(`{"quotas": {"routers": 9223372036854775808}}`))
	assert.NotContains(t, p.post(networks, `{"name": "net"}`).Problem(http.StatusConflict, "quota_exceeded").Detail, "Delete")
	assert.Contains(t, p.Get("/volume%2Fvolumes").Problem(http.StatusNotFound, "NOT_FOUND").Detail, "/volume%2Fvolumes")
}

func TestTheLabsRecordsShowNoSecret(t *testing.T) {
	t.Parallel()
	p, sandbox := newSandbox(t, rig.Shared(t), "")
	channel := p.create(channels, `{"name": "ops", "type": "webhook", "target": "http://127.0.0.1:9/"}`)
	p.act(channel, "send-test", "").Is(http.StatusOK)
	p.instance(`, "user_data": "PASSWORD=hunter2"`)
	p.Get(instances).Is(http.StatusOK)
	secrets := []string{"hunter2", sandbox.Token}
	for to, body := range map[string]string{
		apiTokens: `{"name": "ci"}`,
		p.create(serviceAccounts, `{"name": "ci"}`).sub("keys"): `{}`,
		channels:                               `{"name": "ops", "type": "email", "target": "ops@example.com"}`,
		channel.sub("actions/rotate-secret"):   `{}`,
		"/storage/temp-url-key/actions/rotate": `{}`,
	} {
		key := rig.NewKey()
		for range 2 {
			shown := rig.As[struct {
				Secret, Key   string
				SigningSecret string `json:"signing_secret"`
			}](p.Post(to, body, key))
			secrets = append(secrets, shown.Secret+shown.Key+shown.SigningSecret)
		}
	}

	for _, records := range []string{"/journal", "/keys", "/outbox"} {
		text := string(sandbox.Admin.Get(records).Is(http.StatusOK).Body)
		for _, secret := range secrets {
			assert.NotContains(t, text, secret, records)
		}
	}
}

func TestTheListThatHeldAResourceSettlesItsLostDelete(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, op := range operations() {
		if op.method != http.MethodDelete || !strings.HasSuffix(op.pattern, "}") {
			continue
		}
		p, sandbox := newSandbox(t, server, "")
		remove := p.prepare(op)
		sandbox.Arm(op.OperationID, "error_after")
		p.send(remove, rig.NewKey()).Is(http.StatusInternalServerError)

		p.Get(remove.path[:strings.LastIndexByte(remove.path, '/')]).Is(http.StatusOK)

		assert.Empty(t, sandbox.Verdict().Findings, op.OperationID)
	}
}
