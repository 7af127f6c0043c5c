package handlers

import (
	"errors"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/iam"
)

// Authenticate leaves the caller's permissions in the call's State, for Resolve.
func (a *cloudAPI) Authenticate(c *pipeline.Call) error {
	token := pipeline.Bearer(c.Request)
	if token == "" {
		return refusal.Unauthenticated.Errorf(`The request has no token. Send the header "Authorization: Bearer TOKEN".`)
	}
	sandbox, err := a.Cloud.SandboxOf(token)
	if errors.Is(err, refusal.ErrNoSandbox) {
		return iam.UnknownToken()
	}
	if err != nil {
		return err
	}
	caller, err := iam.Authenticate(a.Cloud, sandbox, token)
	if err != nil {
		return err
	}
	c.Sandbox = sandbox
	c.Principal = caller.Principal
	c.State = caller.Permissions
	c.Rules.CredentialExpires = caller.Expires
	return nil
}

// authorize refuses a route to a caller who lacks its service's permission.
func authorize(held iam.Permissions, route *spec.Route) error {
	if route.OperationID == "getOperation" && held.WritesAnything() {
		return nil // whoever was given a 202 must be able to follow it
	}
	service, _, _ := strings.Cut(strings.TrimPrefix(route.Pattern, scopes+"/{project_id}/"), "/")
	needed := iam.Write(service)
	if route.Method == http.MethodGet {
		needed = iam.Read(service)
	}
	if held.Has(needed) {
		return nil
	}
	return refusal.Forbidden.Errorf("%s needs the permission %s, which this token does not have. Use one whose role has it.",
		route.OperationID, needed)
}
