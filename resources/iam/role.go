package iam

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// Roles are sets of permissions.
var Roles = &core.Machine[api.Role]{Kind: &core.Kind[api.Role]{Type: "role", Quota: "roles", Builtin: builtinRoles}}

func builtinRoles(*db.Sandbox) []api.Role {
	var editor, viewer Permissions
	for _, service := range services {
		viewer = append(viewer, Read(service))
		editor = append(editor, Read(service))
		if service != "iam" {
			editor = append(editor, Write(service))
		}
	}
	role := func(name string, permissions ...api.Permission) api.Role {
		return api.Role{Resource: api.Resource{ID: name, Name: name}, Permissions: permissions, Builtin: true}
	}
	return []api.Role{role("admin", everything), role("editor", editor...), role("viewer", viewer...)}
}

func roleRef(id string) core.Ref { return core.Ref{Field: "role_id", Type: Roles.Type, ID: id} }

// CreateRole makes a role of permissions that the caller has.
func CreateRole(tx *core.Tx, in *api.RoleCreate) (*api.Operation, error) {
	if err := checkGrant(tx, in.Permissions); err != nil {
		return nil, err
	}
	return Roles.Create(tx, &api.Role{Resource: api.Resource{Name: in.Name}, Permissions: in.Permissions})
}

// PatchRole applies a merge patch that adds only permissions that the caller has.
func PatchRole(tx *core.Tx, id string, patch []byte) (*api.Role, error) {
	return Roles.Update(tx, id, func(r *api.Role) error {
		if r.Builtin {
			return refusal.InvalidState.Errorf(
				"The role %s is built in, and cannot be changed. Create one of your own.", r.ID)
		}
		var asked struct {
			Permissions Permissions `json:"permissions"`
		}
		if err := json.Unmarshal(patch, &asked); err != nil {
			return err
		}
		// Before the role changes, since it may be the caller's own.
		if err := checkGrant(tx, slices.DeleteFunc(asked.Permissions, Permissions(r.Permissions).Has)); err != nil {
			return err
		}
		return json.Unmarshal(patch, r)
	})
}
