package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"github.com/google/uuid"
)

const (
	volumes = "/api/v1/scopes/demo/volume/volumes"
	volume  = `{"name": "data", "size_gb": 10}`
)

// A workload is what each client does again and again.
type workload struct {
	name string
	run  func(*client)
}

// A created is a create that a server has answered.
type created struct{ key, volumeID string }

// A replay and a GET pick at random among all that the server has stored.
var (
	create       = workload{"keyed create", func(c *client) { c.createVolume(volumes, uuid.NewString()) }}
	replay       = workload{"replay of any key", func(c *client) { c.createVolume(volumes, c.server.pick().key) }}
	get          = workload{"GET of any id", func(c *client) { c.get(volumes + "/" + c.server.pick().volumeID) }}
	list         = workload{"page of 50", func(c *client) { c.get(volumes) }}
	createAndGet = workload{"create, then GET", func(c *client) { c.get(volumes + "/" + c.createVolume(volumes, uuid.NewString())) }}
	testCase     = workload{"whole test cases", (*client).runTestCase}
)

// createNetwork is a create of Hetzner's API, under the base path.
func createNetwork(base string) workload {
	return workload{"create of a network", func(c *client) {
		c.send(http.MethodPost, base+"/networks", "", `{"name": "net", "ip_range": "10.0.0.0/16"}`, http.StatusCreated)
	}}
}

func (p *process) pick() created { return p.stored[rand.IntN(len(p.stored))] }

func (c *client) createVolume(collection, key string) (id string) {
	c.send(http.MethodPost, collection, "Idempotency-Key: "+key, volume, http.StatusAccepted)
	return c.member("resource_id")
}

// runTestCase takes three volumes through their life in a sandbox of its own, in 27 requests.
func (c *client) runTestCase() {
	id, collection := c.newSandbox(`{"operation_delay_ms": 0}`)
	sandbox, scope := "/_onceplane/sandboxes/"+id, strings.TrimSuffix(collection, "/volume/volumes")
	poll := func() {
		if c.get(scope + "/operations/" + c.member("id")); c.member("status") != "succeeded" && c.err == nil {
			c.err = fmt.Errorf("%s has not ended an operation that takes no time: %s", c.server.name, &c.body)
		}
	}

	var made [3]created
	for i := range made {
		made[i].key = uuid.NewString()
		made[i].volumeID = c.createVolume(collection, made[i].key)
		poll()
	}
	for _, v := range made {
		c.get(collection)
		c.get(collection + "/" + v.volumeID)
		c.send(http.MethodPatch, collection+"/"+v.volumeID, "If-Match: "+c.header.Get("Etag"), `{"name": "renamed"}`, http.StatusOK)
		if c.createVolume(collection, v.key) != v.volumeID && c.err == nil {
			c.err = fmt.Errorf("%s made a second volume for one key", c.server.name)
		}
	}
	for _, v := range made {
		c.send(http.MethodDelete, collection+"/"+v.volumeID, "Idempotency-Key: "+uuid.NewString(), "", http.StatusAccepted)
		poll()
	}
	c.get(collection)
	c.send(http.MethodDelete, sandbox, "", "", http.StatusNoContent)
}
