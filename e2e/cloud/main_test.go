// Package cloud_test tests the cloud API's resources through the built binary.
package cloud_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const (
	images            = "/compute/images"
	keyPairs          = "/compute/key-pairs"
	instances         = "/compute/instances"
	instanceSnapshots = "/compute/snapshots"
	volumes           = "/volume/volumes"
	volumeSnapshots   = "/volume/snapshots"
	networks          = "/network/networks"
	subnets           = "/network/subnets"
	routers           = "/network/routers"
	interfaces        = "/network/interfaces"
	securityGroups    = "/network/security-groups"
	floatingIPs       = "/network/floating-ips"
	loadBalancers     = "/network/load-balancers"
	buckets           = "/storage/buckets"
	channels          = "/notifications/channels"
	roles             = "/iam/roles"
	users             = "/iam/users"
	invitations       = "/iam/invitations"
	serviceAccounts   = "/iam/service-accounts"
	apiTokens         = "/iam/api-tokens"
	roleAssignments   = "/iam/role-assignments"
)

// A project calls the API in terms of resources.
type project struct{ *rig.Client }

func newProject(t *testing.T) project {
	return project{rig.Serve(t).Client()}
}

// as is the same project under another token.
func (p project) as(token string) project {
	client := *p.Client
	client.Token = token
	return project{&client}
}

// token makes an API token with a role, and returns the project as it sees it, and where it is.
func (p project) token(role path) (project, path) {
	p.T.Helper()
	made := rig.As[api.APITokenWithSecret](p.post(apiTokens, `{"name": "ci", "role_id": %q}`, role).Is(http.StatusCreated))
	return p.as(made.Secret), path(apiTokens + "/" + made.ID)
}

// newSandbox is a project whose clock, faults and outbox a test can reach.
func newSandbox(t *testing.T, server *rig.Server, settings string) (project, *rig.Sandbox) {
	t.Helper()
	sandbox := server.Sandbox(settings)
	return project{rig.NewClient(t, server.URL, sandbox.ProjectID, sandbox.Token)}, sandbox
}

// slow are the settings of a sandbox whose operations run until its clock is advanced by a second.
const slow = `{"frozen": true, "operation_delay_ms": 1000}`

// A path is where a resource is, such as /volume/volumes/ID. In a body's format, %q gives its id.
type path string

func (p path) String() string         { return string(p[strings.LastIndex(string(p), "/")+1:]) }
func (p path) sub(rest string) string { return string(p) + "/" + rest }

func read[T any](p project, at path) T {
	p.T.Helper()
	return rig.Read[T](p.Client, string(at))
}

func list[T any](p project, collection string) []T {
	p.T.Helper()
	return rig.Read[struct{ Items []T }](p.Client, collection+"?limit=1000").Items
}

// post sends a POST under a new key.
func (p project) post(to, format string, args ...any) *rig.Answer {
	p.T.Helper()
	return p.Post(to, fmt.Sprintf(format, args...), rig.NewKey())
}

// create makes a resource, whether its create answers 201 or 202.
func (p project) create(collection, format string, args ...any) path {
	p.T.Helper()
	answer := p.post(collection, format, args...)
	if answer.Status == http.StatusCreated {
		return path(collection + "/" + rig.As[api.Resource](answer).ID)
	}
	return path(collection + "/" + answer.Operation().ResourceID)
}

func (p project) act(on path, action, format string, args ...any) *rig.Answer {
	p.T.Helper()
	return p.post(on.sub("actions/"+action), format, args...)
}

func (p project) patch(at path, format string, args ...any) *rig.Answer {
	p.T.Helper()
	return p.Do(http.MethodPatch, string(at), fmt.Sprintf(format, args...), rig.IfMatch("*"))
}

func (p project) delete(at path) *rig.Answer {
	p.T.Helper()
	return p.Do(http.MethodDelete, string(at), "")
}

// done requires a 202 whose operation has succeeded by the next read.
func (p project) done(answer *rig.Answer) api.Operation {
	p.T.Helper()
	op := rig.Read[api.Operation](p.Client, answer.Operation().URL)
	require.Equal(p.T, api.OperationStatusSucceeded, op.Status, "%s: %+v", op.Kind, op.Error)
	return op
}

// blocked requires a final conflict that names the blocker.
func (p project) blocked(answer *rig.Answer, reason string, blocker path) {
	p.T.Helper()
	problem := answer.Problem(http.StatusConflict, reason)
	require.Contains(p.T, problem.Detail, fmt.Sprintf("%q (%s)", read[api.Resource](p, blocker).Name, blocker))
	require.False(p.T, problem.Retryable)
}

// wrongFields requires a 422, and returns the fields that it names.
func wrongFields(answer *rig.Answer) (fields []string) {
	for _, field := range answer.Problem(http.StatusUnprocessableEntity, "VALIDATION_FAILED").Errors {
		fields = append(fields, field.Field)
	}
	return fields
}

func (p project) subnet(cidr string) path {
	p.T.Helper()
	return p.create(subnets, `{"name": "web", "network_id": %q, "cidr": %q}`, p.create(networks, `{"name": "net"}`), cidr)
}

// instance makes an instance. The format gives further fields, each after a comma.
func (p project) instance(format string, args ...any) path {
	p.T.Helper()
	return p.create(instances, `{"name": "web-1", "flavor_id": "small", "image_id": "debian-12"`+format+`}`, args...)
}

func (p project) primaryOf(instance path) path {
	p.T.Helper()
	return path(interfaces + "/" + read[api.Instance](p, instance).InterfaceIDs[0])
}

func (p project) count(collection string) int { return len(list[json.RawMessage](p, collection)) }
