// Package iam is who may call the cloud API, and what each may do. It may import core and outbox.
//
// Every way to a permission passes through checkGrant: a role's create and patch, an assignment, a token
// and a service account's key. So nobody can hand out, or take, more than they have.
package iam

import "github.com/onceplane/onceplane/resources/core"

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{Roles, Users, Invitations, ServiceAccounts, Keys, APITokens, RoleAssignments}
}
