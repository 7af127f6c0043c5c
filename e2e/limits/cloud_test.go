package limits_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/resources/api"
)

const (
	volumes, instances = "/volume/volumes", "/compute/instances"
	groups, balancers  = "/network/security-groups", "/network/load-balancers"

	// These bodies take further members.
	aVolume    = `{"name": "a", "size_gb": 1%s}`
	anInstance = `{"name": "a", "flavor_id": "small", "image_id": "debian-12"%s}`
)

var serverProbes = map[string]probe{
	"JSON nesting": func(c *client, n int) *rig.Answer { return c.grem.Post("/leads", `{"deep": `+nested(n-1)+`}`) },
	"Idempotency-Key": func(c *client, n int) *rig.Answer {
		return c.cloud.Post(volumes, fmt.Sprintf(aVolume, ""), rig.Key(letters(n)))
	},
}

// subnet makes the i-th /24 in a network of its own.
func (c *client) subnet(i int) string {
	return c.create("/network/subnets", `{"name": "a", "network_id": %q, "cidr": "10.0.%d.0/24"}`, c.create("/network/networks", `{"name": "a"}`), i)
}

func (c *client) account() string {
	return rig.As[api.ServiceAccount](c.post("/iam/service-accounts", `{"name": "a"}`).Is(http.StatusCreated)).ID
}

func (c *client) tagged(tags string) *rig.Answer {
	return c.post(volumes, aVolume, `, "tags": {`+tags+`}`)
}

var cloudProbes = map[string]probe{
	"Body":            func(c *client, n int) *rig.Answer { return c.post(volumes, "%s", spaced(fmt.Sprintf(aVolume, ""), n)) },
	"limit of a page": func(c *client, n int) *rig.Answer { return c.cloud.Get(fmt.Sprint(volumes, "?limit=", n)) },
	"Name": func(c *client, n int) *rig.Answer {
		return c.post(volumes, `{"name": %q, "size_gb": 1}`, strings.Repeat("é", n))
	},
	"description": func(c *client, n int) *rig.Answer {
		return c.post(volumes, aVolume, `, "description": "`+letters(n)+`"`)
	},
	"user_data": func(c *client, n int) *rig.Answer {
		return c.post(instances, anInstance, `, "user_data": "`+letters(n)+`"`)
	},
	"public_key": func(c *client, n int) *rig.Answer {
		return c.post("/compute/key-pairs", `{"name": "a", "public_key": %q}`, letters(n))
	},
	"size_gb":            func(c *client, n int) *rig.Answer { return c.post(volumes, `{"name": "a", "size_gb": %d}`, n) },
	"Tags of a resource": func(c *client, n int) *rig.Answer { return c.tagged(items(n, `"#": ""`)) },
	"Key of a tag":       func(c *client, n int) *rig.Answer { return c.tagged(`"` + letters(n) + `": ""`) },
	"Value of a tag":     func(c *client, n int) *rig.Answer { return c.tagged(`"a": "` + letters(n) + `"`) },
	"Security groups of an instance or interface": func(c *client, n int) *rig.Answer {
		ids := make([]string, n)
		for i := range ids {
			ids[i] = `"` + c.create(groups, `{"name": "a"}`) + `"`
		}
		return c.post(instances, anInstance, `, "security_group_ids": [`+strings.Join(ids, ",")+`]`)
	},
	"Listeners of a load balancer": func(c *client, n int) *rig.Answer {
		return c.post(balancers, `{"name": "a", "subnet_id": %q, "listeners": [%s]}`, c.subnet(0), items(n, `{"protocol": "tcp", "port": #}`))
	},
	"Members of a load balancer": func(c *client, n int) *rig.Answer {
		id := c.create(balancers, `{"name": "a", "subnet_id": %q}`, c.subnet(0))
		return c.cloud.Do(http.MethodPut, balancers+"/"+id+"/members", `{"members": [`+items(n, `{"address": "10.0.0.9", "port": #}`)+`]}`)
	},
	"Rules of a security group": repeated(func(c *client) func(int) *rig.Answer {
		id := c.create(groups, `{"name": "a"}`)
		c.create(instances, anInstance, `, "security_group_ids": ["`+id+`"]`) // which is no rule
		return func(i int) *rig.Answer {
			return c.post(groups+"/"+id+"/rules", `{"direction": "ingress", "protocol": "tcp", "port_min": %d}`, i+1)
		}
	}),
	"Subnets of a router": repeated(func(c *client) func(int) *rig.Answer {
		id := c.create("/network/routers", `{"name": "a"}`)
		return func(i int) *rig.Answer {
			return c.post("/network/routers/"+id+"/actions/add-subnet", `{"subnet_id": %q}`, c.subnet(i))
		}
	}),
	"Volumes and interfaces of an instance, together": repeated(func(c *client) func(int) *rig.Answer {
		id, subnet := c.create(instances, anInstance, ""), c.subnet(0)
		return func(i int) *rig.Answer {
			path, body := volumes, fmt.Sprintf(aVolume, "")
			if i < 3 {
				path, body = "/network/interfaces", `{"name": "a", "subnet_id": "`+subnet+`"}`
			}
			return c.post(path+"/"+c.create(path, "%s", body)+"/actions/attach", `{"instance_id": %q}`, id)
		}
	}),
	"Keys of a service account": repeated(func(c *client) func(int) *rig.Answer {
		id := c.account()
		return func(int) *rig.Answer { return c.post("/iam/service-accounts/"+id+"/keys", `{}`) }
	}),
	"Role assignments of a principal": repeated(func(c *client) func(int) *rig.Answer {
		id := c.account()
		return func(int) *rig.Answer {
			role := c.create("/iam/roles", `{"name": "a", "permissions": ["volume:read"]}`)
			return c.post("/iam/role-assignments", `{"role_id": %q, "principal_id": %q}`, role, id)
		}
	}),
}

func TestAPageOfLargeItemsEndsAtItsSizeWithACursor(t *testing.T) {
	t.Parallel()
	c, most := newClient(t, rig.Shared(t)), limits(t)["Server: Size of a page of resources or messages"].most
	const itemSize = 65535
	var made []string
	for range most/itemSize + 5 {
		made = append(made, c.create(instances, anInstance, `, "user_data": "`+letters(itemSize)+`"`))
	}

	answer := c.cloud.Get(instances + "?limit=1000")
	first := rig.As[api.InstanceList](answer)
	rest := rig.Read[api.InstanceList](c.cloud, instances+"?limit=1000&cursor="+first.NextCursor)

	assert.InDelta(t, most+itemSize/2, len(answer.Body), itemSize*0.6)
	require.Empty(t, rest.NextCursor)
	var listed []string
	for _, instance := range append(first.Items, rest.Items...) {
		listed = append(listed, instance.ID)
	}
	assert.Equal(t, made, listed)
}

func TestAnOperationOutlivesItsKeyAndIsThenForgotten(t *testing.T) {
	t.Parallel()
	c, days := newClient(t, rig.Shared(t)), limits(t)["Cloud: Age of a finished operation, on the sandbox's clock"].most
	op := c.post(volumes, aVolume, "").Operation()
	c.cloud.Get(op.URL).Is(http.StatusOK)

	c.box.Advance(time.Duration(days)*24*time.Hour - time.Second)
	assert.Empty(t, rig.Read[admin.KeyList](c.admin, "/keys").Items)
	c.cloud.Get(op.URL).Is(http.StatusOK)

	c.box.Advance(time.Second)
	c.cloud.Get(op.URL).Is(http.StatusNotFound)
	assert.Zero(t, c.cloud.Count("/operations"))
	assert.Equal(t, 1, c.cloud.Count(volumes))
}
