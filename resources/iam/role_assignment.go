package iam

import (
	"fmt"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// maxAssignments bounds those of one principal, which each of its requests reads.
const maxAssignments = 200

// RoleAssignments give roles to principals. Each keeps its role from being deleted, and goes with its principal.
var RoleAssignments = &core.Kind[api.RoleAssignment]{
	Type:  "role_assignment",
	Quota: "role_assignments",
	Refs: func(a *api.RoleAssignment) []core.Ref {
		principal := core.Ref{
			Field: "principal_id", Type: string(a.PrincipalType), ID: a.PrincipalID, Weak: true, Most: maxAssignments,
		}
		return []core.Ref{roleRef(a.RoleID), principal}
	},
	Claim: func(a *api.RoleAssignment) string {
		return fmt.Sprintf("the role %s for the principal %s", a.RoleID, a.PrincipalID)
	},
}

// CreateRoleAssignment gives a principal a role whose permissions the caller has.
func CreateRoleAssignment(tx *core.Tx, in *api.RoleAssignmentCreate) (*api.RoleAssignment, error) {
	role, noRole := Roles.Follow(tx, roleRef(in.RoleID))
	principalType, noPrincipal := typeOfPrincipal(tx, in.PrincipalID)
	if err := refusal.Gather(noRole, noPrincipal); err != nil {
		return nil, err
	}
	if err := checkGrant(tx, role.Permissions); err != nil {
		return nil, err
	}
	return RoleAssignments.Add(tx, &api.RoleAssignment{
		Resource: api.Resource{Name: role.Name},
		RoleID:   role.ID, PrincipalID: in.PrincipalID, PrincipalType: api.PrincipalType(principalType),
	})
}

func typeOfPrincipal(tx *core.Tx, id string) (string, error) {
	if user, err := Users.Find(tx, id); user != nil || err != nil {
		return Users.Type, err
	}
	if account, err := ServiceAccounts.Find(tx, id); account != nil || err != nil {
		return ServiceAccounts.Type, err
	}
	if token, err := APITokens.Find(tx, id); token != nil || err != nil {
		return APITokens.Type, err
	}
	return "", refusal.Invalidf("principal_id", "there is no user, service account or API token with the id %q",
		refusal.Excerpt(id))
}
