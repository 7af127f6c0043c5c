package iam

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// Users are people. They have roles but no credentials.
var Users = &core.Kind[api.User]{
	Type:       "user",
	Quota:      "users",
	UniqueName: true,
	Claim:      func(u *api.User) string { return "the email address " + strings.ToLower(u.Email) },
	Check: func(_ *core.Tx, u *api.User) error {
		u.Name = cmp.Or(u.Name, u.Email)
		return outbox.CheckAddress("email", u.Email)
	},
	Release: func(tx *core.Tx, u *api.User) error { return RoleAssignments.RemoveReferring(tx, u.ID) },
}

// Invitations are offers to join. They grant nothing.
var Invitations = &core.Kind[api.Invitation]{
	Type:  "invitation",
	Quota: "invitations",
	Check: func(_ *core.Tx, i *api.Invitation) error { return outbox.CheckAddress("email", i.Email) },
}

// CreateUser makes a user.
func CreateUser(tx *core.Tx, in *api.UserCreate) (*api.User, error) {
	return Users.Add(tx, &api.User{Resource: api.Resource{Name: in.Name}, Email: in.Email})
}

// CreateInvitation makes an invitation and sends its mail.
func CreateInvitation(tx *core.Tx, in *api.InvitationCreate) (*api.Invitation, error) {
	i, err := Invitations.Add(tx, &api.Invitation{Resource: api.Resource{Name: cmp.Or(in.Name, in.Email)}, Email: in.Email})
	if err != nil {
		return nil, err
	}
	return i, outbox.Add(tx, &outbox.Message{
		Type: outbox.Email, To: []string{i.Email}, Subject: "Join the project " + tx.Sandbox.Project,
		Text: fmt.Sprintf("You are invited to the project %s. The invitation is %s.", tx.Sandbox.Project, i.ID),
	})
}
