package iam

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Permissions are what a principal may do.
type Permissions []api.Permission

const everything api.Permission = "*"

// services are the first segments of the API's paths.
var services = []string{"compute", "volume", "network", "storage", "notifications", "iam", "billing", "quotas", "operations"}

// Read is the permission to read a service.
func Read(service string) api.Permission { return service + ":read" }

// Write is the permission to write to a service.
func Write(service string) api.Permission { return service + ":write" }

// Has reports whether a permission is among these. Only * has *.
func (held Permissions) Has(p api.Permission) bool {
	return slices.Contains(held, p) || slices.Contains(held, everything)
}

// WritesAnything reports whether these allow some write.
func (held Permissions) WritesAnything() bool {
	return slices.ContainsFunc(services, func(service string) bool { return held.Has(Write(service)) })
}

// permissionsOf returns what a principal has now, in order: through its assignments, and for a token through
// what it was made with.
func permissionsOf(tx *core.Tx, principal string) (Permissions, error) {
	if principal == core.Owner {
		return Permissions{everything}, nil
	}
	token, err := APITokens.Find(tx, principal)
	if err != nil {
		return nil, err
	}
	assignments, err := RoleAssignments.Referring(tx, principal)
	if err != nil {
		return nil, err
	}
	var held Permissions
	var roleIDs []string
	if token != nil {
		held = slices.Clone(token.Permissions)
		if token.RoleID != nil {
			roleIDs = append(roleIDs, *token.RoleID)
		}
	}
	for _, a := range assignments {
		roleIDs = append(roleIDs, a.RoleID)
	}
	for _, id := range roleIDs {
		role, err := Roles.Get(tx, id)
		if err != nil {
			return nil, err
		}
		held = append(held, role.Permissions...)
	}
	slices.Sort(held)
	return slices.Compact(held), nil
}

// checkGrant refuses a caller who would hand out permissions that they lack.
func checkGrant(tx *core.Tx, granted Permissions) error {
	held, err := permissionsOf(tx, tx.Request.Principal)
	if err != nil {
		return err
	}
	lacking := slices.DeleteFunc(slices.Clone(granted), held.Has)
	if len(lacking) > 0 {
		return refusal.Forbidden.Errorf("This would grant %s, which this token does not have. Use one that does.",
			strings.Join(lacking, ", "))
	}
	return nil
}
