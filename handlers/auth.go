package handlers

import (
	"errors"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

func (a *cloudAPI) Authenticate(c *pipeline.Call) error {
	token := pipeline.Bearer(c.Request)
	if token == "" {
		return core.Unauthenticated.Errorf(`The request has no token. Send the header "Authorization: Bearer TOKEN".`)
	}
	sandbox, err := a.Cloud.SandboxOf(token)
	if err != nil && !errors.Is(err, db.ErrNoSandbox) {
		return err
	}
	if err != nil || !core.SameSecret(token, sandbox.Token) {
		return core.Unauthenticated.Errorf("The token is not known. The server prints the default sandbox's when it starts.")
	}
	c.Sandbox, c.Principal = sandbox, core.Owner
	return nil
}
