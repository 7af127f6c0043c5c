package cloud_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func (p project) role(permissions ...string) path {
	p.T.Helper()
	return p.create(roles, `{"name": "own", "permissions": ["%s"]}`, strings.Join(permissions, `", "`))
}

func forbidden(answer *rig.Answer) string {
	return answer.Problem(http.StatusForbidden, "FORBIDDEN").Detail
}

func TestEveryOperationObeysTheCallersRole(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, op := range operations() {
		t.Run(op.OperationID, func(t *testing.T) {
			owner, _ := newSandbox(t, server, "")
			c, conditions := owner.prepare(op), []rig.Option{rig.NewKey(), rig.IfMatch("*")}
			viewer, _ := owner.token("viewer")
			editor, _ := owner.token("editor")
			admin, _ := owner.token("admin")
			assert.Equal(t, []string{op.service()}, op.Tags)

			switch {
			case !op.isWrite():
				nobody, _ := owner.token(owner.create(roles, `{"name": "nothing", "permissions": []}`))
				assert.Contains(t, forbidden(nobody.send(c)), op.service()+":read")
				viewer.send(c).Is(http.StatusOK)
				editor.send(c).Is(http.StatusOK)
			case op.service() == "iam":
				forbidden(viewer.send(c, conditions...))
				assert.Contains(t, forbidden(editor.send(c, conditions...)), "iam:write")
				admin.send(c, conditions...).Is(op.success())
			default:
				assert.Contains(t, forbidden(viewer.send(c, conditions...)), op.service()+":write")
				editor.send(c, conditions...).Is(op.success())
			}
		})
	}
}

func TestAnEditorCannotMakeItselfAnAdmin(t *testing.T) {
	t.Parallel()
	owner := newProject(t)
	editor, token := owner.token("editor")

	forbidden(editor.post(roleAssignments, `{"role_id": "admin", "principal_id": %q}`, token))
	forbidden(editor.post(apiTokens, `{"name": "mine", "role_id": "admin"}`))
	forbidden(editor.patch(roles+"/editor", `{"permissions": ["*"]}`))

	assert.Zero(t, owner.count(roleAssignments))
	assert.Equal(t, 1, owner.count(apiTokens))
}

func TestNobodyGrantsAPermissionThatTheyLack(t *testing.T) {
	t.Parallel()
	owner := newProject(t)
	role := owner.role("iam:read", "iam:write", "volume:read")
	clerk, token := owner.token(role)
	powerful := owner.create(serviceAccounts, `{"name": "deploy"}`)
	owner.create(roleAssignments, `{"role_id": "editor", "principal_id": %q}`, powerful)
	before := owner.state("iam")

	assert.Contains(t, forbidden(clerk.post(roles, `{"name": "more", "permissions": ["volume:read", "volume:write"]}`)), "grant volume:write,")
	forbidden(clerk.patch(role, `{"permissions": ["*"]}`))
	forbidden(clerk.patch(role, `{"permissions": ["iam:write", "compute:read"]}`))
	forbidden(clerk.post(roleAssignments, `{"role_id": "viewer", "principal_id": %q}`, token))
	forbidden(clerk.post(apiTokens, `{"name": "mine", "role_id": "admin"}`))
	forbidden(clerk.post(powerful.sub("keys"), ``))
	clerk.patch(roles+"/viewer", `{"permissions": ["iam:write"]}`).Problem(http.StatusConflict, "invalid_state")
	clerk.delete(roles+"/admin").Problem(http.StatusConflict, "invalid_state")
	require.Equal(t, before, owner.state("iam"))

	// What the clerk has, it may pass on.
	lesser, _ := clerk.token(clerk.role("volume:read"))
	lesser.Get(volumes).Is(http.StatusOK)
	copied := rig.As[api.APITokenWithSecret](clerk.post(apiTokens, `{"name": "copy"}`).Is(http.StatusCreated))
	assert.Equal(t, []string{"iam:read", "iam:write", "volume:read"}, copied.Permissions)
	owner.as(copied.Secret).Get(volumes).Is(http.StatusOK)
	forbidden(owner.as(copied.Secret).Get(instances))
}

func TestARoleHoldsAsItIsNow(t *testing.T) {
	t.Parallel()
	owner := newProject(t)
	role := owner.role("volume:write")
	writer, token := owner.token(role)

	writer.done(writer.post(volumes, `{"name": "data", "size_gb": 1}`))
	forbidden(writer.Get("/operations"))
	forbidden(writer.Get(volumes))
	owner.patch(role, `{"permissions": ["volume:read"]}`).Is(http.StatusOK)

	assert.Equal(t, 1, writer.count(volumes))
	forbidden(writer.post(volumes, `{"name": "data", "size_gb": 1}`))
	owner.blocked(owner.delete(role), "in_use", token)
}

func TestAuthorizationComesBeforeAReplay(t *testing.T) {
	t.Parallel()
	owner, key := newProject(t), rig.NewKey()
	role := owner.role("network:write")
	writer, _ := owner.token(role)
	first := writer.Post(networks, `{"name": "net"}`, key).Operation()

	owner.patch(role, `{"permissions": null}`).Is(http.StatusOK)
	forbidden(writer.Post(networks, `{"name": "net"}`, key))
	owner.patch(role, `{"permissions": ["network:write"]}`).Is(http.StatusOK)

	assert.Equal(t, first, writer.Post(networks, `{"name": "net"}`, key).Operation())
}

func TestTwoPrincipalsWithOneKeyGetTheirOwnAnswers(t *testing.T) {
	t.Parallel()
	owner, key := newProject(t), rig.NewKey()
	first, _ := owner.token("admin")
	second, _ := owner.token("admin")

	secrets := map[string]bool{}
	for _, caller := range []project{owner, first, second} {
		secret := func() string {
			return rig.As[api.APITokenWithSecret](caller.Post(apiTokens, `{"name": "same"}`, key).Is(http.StatusCreated)).Secret
		}
		mine := secret()
		assert.Equal(t, mine, secret())
		secrets[mine] = true
	}

	assert.Len(t, secrets, 3)
}

func TestATokenStopsWorkingWhenDeletedOrExpired(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	owner, sandbox := newSandbox(t, server, `{"frozen": true}`)
	deleted, token := owner.token("viewer")
	ends := read[api.APIToken](owner, token).CreatedAt.Add(time.Hour)
	made := rig.As[api.APITokenWithSecret](owner.post(apiTokens, `{"name": "brief", "expires_at": %q}`,
		ends.In(time.FixedZone("", 2*3600)).Format(time.RFC3339Nano)))
	brief := owner.as(made.Secret)
	assert.Equal(t, ends, *made.ExpiresAt)

	deleted.Get(volumes).Is(http.StatusOK)
	owner.delete(token).Is(http.StatusNoContent)
	assert.Contains(t, deleted.Get(volumes).Problem(http.StatusUnauthorized, "UNAUTHENTICATED").Detail, "deleted")

	sandbox.Advance(time.Hour - time.Second)
	brief.Get(volumes).Is(http.StatusOK)
	other, otherSandbox := newSandbox(t, server, "")
	for _, forged := range []string{made.Secret + "0", made.Secret[:len(made.Secret)-1], strings.Replace(made.Secret, sandbox.ID, otherSandbox.ID, 1)} {
		other.as(forged).Get(volumes).Is(http.StatusUnauthorized)
	}
	sandbox.Advance(time.Second)
	assert.Contains(t, brief.Get(volumes).Problem(http.StatusUnauthorized, "UNAUTHENTICATED").Detail, "expired")

	for _, at := range []string{"2001-01-01T00:00:00Z", "9999-12-31T23:00:00-05:00", "tomorrow", "2999-02-30T00:00:00Z"} {
		assert.Equal(t, []string{"expires_at"}, wrongFields(owner.post(apiTokens, `{"name": "late", "expires_at": %q}`, at)), at)
	}
}

func TestNoCredentialOutlivesTheOneThatMadeIt(t *testing.T) {
	t.Parallel()
	owner := newProject(t)
	account := owner.create(serviceAccounts, `{"name": "ci"}`)
	owner.create(roleAssignments, `{"role_id": "admin", "principal_id": %q}`, account)
	ends := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	until := func(at time.Time) string { return `{"name": "brief", "expires_at": "` + at.Format(time.RFC3339) + `"}` }
	collections := []string{apiTokens, account.sub("keys")}
	made := func(p project, collection, body string) api.APITokenWithSecret {
		return rig.As[api.APITokenWithSecret](p.post(collection, "%s", body).Is(http.StatusCreated))
	}

	for _, from := range collections {
		brief := owner.as(made(owner, from, until(ends)).Secret)
		for _, to := range collections {
			assert.Equal(t, &ends, made(brief, to, `{"name": "heir"}`).ExpiresAt)
			assert.Equal(t, new(ends.Add(-time.Second)), made(brief, to, until(ends.Add(-time.Second))).ExpiresAt)
			assert.Equal(t, []string{"expires_at"}, wrongFields(brief.post(to, "%s", until(ends.Add(time.Second)))))
		}
	}
}

func TestAKeyActsAsItsServiceAccount(t *testing.T) {
	t.Parallel()
	owner := newProject(t)
	account, other := owner.create(serviceAccounts, `{"name": "deploy"}`), owner.create(serviceAccounts, `{"name": "other"}`)
	newKey := func() (project, path) {
		key := rig.As[api.ServiceAccountKeyWithSecret](owner.post(account.sub("keys"), ``).Is(http.StatusCreated))
		return owner.as(key.Secret), path(account.sub("keys/" + key.ID))
	}
	old, oldKey := newKey()
	current, _ := newKey()

	forbidden(old.Get(networks))
	owner.create(roleAssignments, `{"role_id": "editor", "principal_id": %q}`, account)
	key := rig.NewKey()
	first := old.Post(networks, `{"name": "net"}`, key).Operation()
	owner.delete(path(other.sub("keys/" + oldKey.String()))).Is(http.StatusNotFound)
	owner.delete(oldKey).Is(http.StatusNoContent)

	old.Get(networks).Is(http.StatusUnauthorized)
	assert.Equal(t, first, current.Post(networks, `{"name": "net"}`, key).Operation(), "a retry outlives a change of credential")

	owner.delete(account).Is(http.StatusNoContent)
	current.Get(networks).Is(http.StatusUnauthorized)
	assert.Zero(t, owner.count(roleAssignments))
}

func TestNoReadShowsASecret(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	p, sandbox := newSandbox(t, server, "")
	account := p.create(serviceAccounts, `{"name": "deploy"}`)
	secrets := []string{
		rig.As[api.APITokenWithSecret](p.post(apiTokens, `{"name": "ci"}`)).Secret,
		rig.As[api.ServiceAccountKeyWithSecret](p.post(account.sub("keys"), ``)).Secret,
		rig.As[api.ChannelWithSecret](p.post(channels, `{"name": "ops", "type": "email", "target": "ops@example.com"}`)).SigningSecret,
	}

	visible := fmt.Sprintf("%s %s %s %s %s %s", p.state("iam"), p.state("notifications"), p.Get(account.sub("keys")).Body,
		sandbox.Admin.Get("/journal").Body, sandbox.Admin.Get("/keys").Body, server.Log())
	for _, secret := range secrets {
		assert.NotContains(t, visible, secret)
	}
}

func TestUsersHaveTheirOwnNamesAndAddresses(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	first := p.create(users, `{"email": "ops@example.com", "name": "Operations"}`)
	second := p.create(users, `{"email": "dev@example.com"}`)
	p.create(roleAssignments, `{"role_id": "viewer", "principal_id": %q}`, first)

	p.blocked(p.post(users, `{"email": "OPS@example.com"}`), "already_exists", first)
	p.blocked(p.patch(second, `{"name": "Operations"}`), "already_exists", first)
	assert.Equal(t, []string{"email"}, wrongFields(p.post(users, `{"email": "Ops <a@example.com>"}`)))
	assert.Equal(t, []string{"role_id", "principal_id"}, wrongFields(p.post(roleAssignments, `{"role_id": "x", "principal_id": "owner"}`)))
	assert.Equal(t, "ops@example.com", rig.As[api.User](p.patch(first, `{"name": null}`)).Name)

	p.delete(first).Is(http.StatusNoContent)
	assert.Zero(t, p.count(roleAssignments))
}
