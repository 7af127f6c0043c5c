package cloud_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// An operation is one of the published spec's.
type operation struct {
	*openapi3.Operation
	method string
	// pattern is its path within a project.
	pattern string
}

var operations = sync.OnceValue(func() (all []operation) {
	paths := rig.Cloud().Spec.Paths.Map()
	for _, full := range slices.Sorted(maps.Keys(paths)) {
		methods := paths[full].Operations()
		for _, method := range slices.Sorted(maps.Keys(methods)) {
			all = append(all, operation{methods[method], method, strings.TrimPrefix(full, "/api/v1/scopes/{project_id}")})
		}
	}
	return all
})

func findOperation(matches func(operation) bool) operation {
	return operations()[slices.IndexFunc(operations(), matches)]
}

func (op operation) isWrite() bool   { return op.method != http.MethodGet }
func (op operation) service() string { return strings.Split(op.pattern, "/")[1] }

// success is the one 2xx status that the spec gives it.
func (op operation) success() int {
	statuses := []int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent}
	return statuses[slices.IndexFunc(statuses, func(status int) bool { return op.Responses.Status(status) != nil })]
}

func (op operation) header(name string) *openapi3.Parameter {
	return op.Parameters.GetByInAndName("header", name)
}

var (
	pathParameter = regexp.MustCompile(`/\{\w+\}`)
	exampleID     = regexp.MustCompile(`"(\w+)":"00000000-0000-4000-8000-000000000000"`)

	// collectionOf says where the resource is that a field names.
	collectionOf = map[string]string{
		"instance_id": instances, "snapshot_id": instanceSnapshots, "volume_id": volumes, "network_id": networks,
		"subnet_id": subnets, "interface_id": interfaces, "principal_id": users,
	}
)

// A call is an operation with its path and body filled in.
type call struct {
	operation
	path, body string
}

// example fills in the operation's path and its example from the spec, with the ids that idIn gives for
// each collection.
func (op operation) example(idIn func(collection string) string) call {
	c := call{operation: op, path: op.pattern}
	for at := pathParameter.FindStringIndex(c.path); at != nil; at = pathParameter.FindStringIndex(c.path) {
		c.path = c.path[:at[0]] + "/" + idIn(c.path[:at[0]]) + c.path[at[1]:]
	}
	if op.RequestBody != nil {
		text, _ := json.Marshal(op.RequestBody.Value.Content["application/json"].Schema.Value.Example) // it came from JSON
		c.body = exampleID.ReplaceAllStringFunc(string(text), func(member string) string {
			field := exampleID.FindStringSubmatch(member)[1]
			return fmt.Sprintf("%q:%q", field, idIn(collectionOf[field]))
		})
	}
	return c
}

func (p project) send(c call, options ...rig.Option) *rig.Answer {
	p.T.Helper()
	return p.Do(c.method, c.path, c.body, options...)
}

// comesAfter lists what must have happened for an operation to succeed, beyond its resources' existing.
var comesAfter = map[string]string{
	"startInstance": "stopInstance", "unpauseInstance": "pauseInstance", "resumeInstance": "suspendInstance",
	"unlockInstance": "lockInstance", "detachVolume": "attachVolume", "detachInterface": "attachInterface",
	"removeRouterSubnet": "addRouterSubnet", "associateFloatingIp": "addRouterSubnet", "disassociateFloatingIp": "associateFloatingIp",
}

// A stage makes, from the spec's examples alone, one resource in each collection that a call needs.
type stage struct {
	project
	made map[string]string
}

// prepare returns a call of the operation that will succeed in this project.
func (p project) prepare(op operation) call {
	return stage{p, map[string]string{"/compute/flavors": "small"}}.prepare(op)
}

func (s stage) prepare(op operation) call {
	if id, ok := comesAfter[op.OperationID]; ok {
		s.done(s.send(s.prepare(findOperation(func(op operation) bool { return op.OperationID == id }))))
	}
	return op.example(s.idIn)
}

func (s stage) idIn(collection string) string {
	if collection == "/operations" {
		return s.post(networks, `{"name": "net"}`).Operation().ID
	}
	if s.made[collection] == "" {
		pattern := regexp.MustCompile(`[0-9a-f-]{36}`).ReplaceAllString(collection, "{id}")
		create := s.prepare(findOperation(func(op operation) bool { return op.method == http.MethodPost && op.pattern == pattern }))
		s.made[collection] = s.create(create.path, "%s", create.body).String()
	}
	return s.made[collection]
}

// state is what a project's reads show, by path: of one service, the operations, and the quotas, which count
// the resources of all others.
func (p project) state(service string) map[string]string {
	p.T.Helper()
	state := map[string]string{}
	for _, op := range operations() {
		if !op.isWrite() && !strings.Contains(op.pattern, "{") && slices.Contains([]string{service, "operations", "quotas"}, op.service()) {
			state[op.pattern] = string(p.Get(op.pattern).Is(http.StatusOK).Body)
		}
	}
	return state
}
