package iam

import (
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// APITokens are credentials that are principals themselves. Each keeps its role from being deleted.
var APITokens = &core.Kind[api.APIToken]{
	Type:    "api_token",
	Quota:   "api_tokens",
	Refs:    func(t *api.APIToken) []core.Ref { return []core.Ref{roleRef(core.Deref(t.RoleID))} },
	Release: func(tx *core.Tx, t *api.APIToken) error { return RoleAssignments.RemoveReferring(tx, t.ID) },
}

// CreateAPIToken makes a token that may do no more than the caller, and shows its secret.
func CreateAPIToken(tx *core.Tx, in *api.APITokenCreate) (*api.APITokenWithSecret, error) {
	expires, err := expiry(tx, in.ExpiresAt)
	if err := refusal.Gather(err, tx.Require(roleRef(in.RoleID))); err != nil {
		return nil, err
	}
	token := &api.APIToken{Resource: api.Resource{Name: in.Name}, RoleID: core.Nullable(in.RoleID), ExpiresAt: expires}
	if err := setPermissions(tx, token); err != nil {
		return nil, err
	}
	if _, err := APITokens.Add(tx, token); err != nil {
		return nil, err
	}
	return &api.APITokenWithSecret{APIToken: *token, Secret: secretOf(tx.Sandbox, token.ID)}, nil
}

// setPermissions checks that the caller may grant a token's role, or if it has none copies the caller's permissions.
func setPermissions(tx *core.Tx, token *api.APIToken) (err error) {
	if token.RoleID == nil {
		token.Permissions, err = permissionsOf(tx, tx.Request.Principal)
		return err
	}
	role, err := Roles.Get(tx, *token.RoleID)
	if err != nil {
		return err
	}
	return checkGrant(tx, role.Permissions)
}
