package cloud_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func TestQuotasCountAndRefuse(t *testing.T) {
	t.Parallel()
	p, _ := newSandbox(t, rig.Shared(t), `{"quotas": {"floating_ips": 1}}`)
	first := p.create(floatingIPs, ``)
	p.create(networks, `{"name": "net"}`)

	p.post(floatingIPs, ``).Problem(http.StatusConflict, "quota_exceeded")

	assert.Subset(t, list[api.Quota](p, "/quotas"), []api.Quota{
		{Name: "floating_ips", Limit: new(1), Used: 1}, {Name: "networks", Used: 1}, {Name: "images"},
	})
	p.done(p.delete(first))
	p.create(floatingIPs, ``)
}

func TestABucketKeepsItsNameUntilItIsGone(t *testing.T) {
	t.Parallel()
	p, sandbox := newSandbox(t, rig.Shared(t), slow)
	logs, other := p.create(buckets, `{"name": "logs"}`), p.create(buckets, `{"name": "other"}`)

	p.patch(logs, `{"name": "logs"}`).Is(http.StatusOK)
	p.blocked(p.patch(other, `{"name": "logs"}`), "already_exists", logs)
	p.delete(logs).Operation()
	p.blocked(p.post(buckets, `{"name": "logs"}`), "already_exists", logs)

	sandbox.Advance(time.Second)
	p.create(buckets, `{"name": "logs"}`)
}

func TestACommitmentEndsAfterItsTerm(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	at := p.create("/billing/commitments", `{"name": "base", "flavor_id": "large", "count": 2, "term_months": 36}`)

	made := read[api.Commitment](p, at)

	assert.Equal(t, made.CreatedAt.AddDate(3, 0, 0), made.EndsAt)
	p.delete(at).Problem(http.StatusMethodNotAllowed, "METHOD_NOT_ALLOWED")
}
