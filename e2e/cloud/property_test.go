package cloud_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// A walker makes random calls, most of them plausible, in a sandbox whose operations take time and may fail.
type walker struct {
	project
	t       *testing.T
	sandbox *rig.Sandbox
	random  *rand.Rand
	// known has the ids in each collection at the last look, some of which are gone by now.
	known     map[string][]string
	sent      []sentCall
	succeeded map[string]bool
}

type sentCall struct {
	call
	key    rig.Option
	answer *rig.Answer
}

// tangled are the collections whose resources depend on each other most, and so get most of the calls.
var tangled = []string{instances, volumes, subnets, routers, interfaces, floatingIPs}

func TestRandomCallsKeepTheInvariants(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--log-level=warn")
	writes := weightedWrites()
	succeeded := map[string]bool{}
	walk := func(t *testing.T, seed uint64) {
		p, sandbox := newSandbox(t, server, slow)
		w := &walker{project: p, t: t, sandbox: sandbox, random: rand.New(rand.NewPCG(seed, 0)), succeeded: succeeded}
		for step := range 1200 {
			if step%30 == 0 {
				w.known = checkInvariants(t, p)
			}
			w.step(writes)
		}
		w.tearDown()
	}
	walk(t, 0)
	t.Run("with more seeds", func(t *testing.T) {
		testenv.Slow(t)
		walk(t, 1)
		walk(t, 2)
		for _, deep := range []string{"disassociateFloatingIp", "removeRouterSubnet", "detachInterface", "detachVolume", "restoreVolumeSnapshot", "createImage"} {
			require.True(t, succeeded[deep], "no walk came as far as %s", deep)
		}
	})
}

// weightedWrites has each write as often as a walk should choose it.
func weightedWrites() (writes []operation) {
	for _, op := range operations() {
		weight := 1
		if slices.ContainsFunc(tangled, func(c string) bool { return strings.HasPrefix(op.pattern, c) }) {
			weight = 2
			if strings.Contains(op.pattern, "/actions/") && !strings.HasPrefix(op.pattern, instances) || strings.HasPrefix(op.OperationID, "create") {
				weight = 10
			}
		}
		if op.isWrite() {
			writes = append(writes, slices.Repeat([]operation{op}, weight)...)
		}
	}
	return writes
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (w *walker) idIn(collection string) string {
	if len(w.known[collection]) == 0 {
		return "none"
	}
	// The oldest are the likeliest, so that calls meet on the same resources.
	ids := w.known[collection]
	return pick(w.random, ids[:1+w.random.IntN(len(ids))])
}

func (w *walker) step(writes []operation) {
	switch n := w.random.IntN(100); {
	case n < 13:
		w.sandbox.Advance(600 * time.Millisecond)
	case n < 14:
		w.sandbox.Arm("*", "fail_operation")
	case n < 24 && len(w.sent) > 0:
		w.repeat(pick(w.random, w.sent))
	default:
		s := sentCall{call: w.vary(pick(w.random, writes).example(w.idIn)), key: rig.NewKey()}
		s.answer = w.try(s)
		w.sent = append(w.sent, s)
	}
}

// vary moves an example toward small subnets that fill up, and resources that refer to others.
func (w *walker) vary(c call) call {
	with := func(format string, args ...any) { c.body = "{" + fmt.Sprintf(format, args...) + "," + c.body[1:] }
	switch c.OperationID {
	case "createSubnet":
		c.body = strings.Replace(c.body, "10.0.1.0/24", fmt.Sprintf("10.0.%d.0/%d", w.random.IntN(8), 29+w.random.IntN(2)), 1)
	case "createInstance":
		if w.random.IntN(3) > 0 {
			with(`"subnet_id":%q`, w.idIn(subnets))
		}
		c.body = strings.Replace(c.body, "debian-12", w.idIn(images), 1)
	}
	if slices.Contains([]string{"createInstance", "updateInstance", "createInterface", "updateInterface"}, c.OperationID) && w.random.IntN(3) == 0 {
		with(`"security_group_ids":[%q]`, w.idIn(securityGroups))
	}
	if c.OperationID == "updateRouter" {
		c.body = fmt.Sprintf(`{"external_gateway": %t}`, w.random.IntN(3) > 0)
	}
	return c
}

func (w *walker) try(s sentCall) *rig.Answer {
	answer := w.send(s.call, s.key, rig.IfMatch("*"))
	require.Less(w.t, answer.Status, http.StatusInternalServerError, "%s %s %s: %s", s.method, s.path, s.body, answer.Body)
	if answer.Status < http.StatusBadRequest {
		w.succeeded[s.OperationID] = true
	}
	return answer
}

func (w *walker) repeat(s sentCall) {
	again := w.try(s)
	if s.header("Idempotency-Key") != nil && s.answer.Status < http.StatusBadRequest {
		require.Equal(w.t, string(s.answer.Body), string(again.Is(s.answer.Status).Body))
	}
}

// tearDown shows that whatever the walk left can be deleted, and that no operation failed by itself.
func (w *walker) tearDown() {
	for _, fault := range list[thing](project{w.sandbox.Admin}, "/faults") {
		w.sandbox.Admin.Do(http.MethodDelete, "/faults/"+fault.ID, "")
	}
	settle := func() { w.sandbox.Advance(time.Second) }
	settle()
	for _, collection := range []string{floatingIPs, instances, interfaces, loadBalancers, routers, subnets, networks, securityGroups, volumeSnapshots, volumes} {
		for _, left := range list[thing](w.project, collection) {
			at := path(collection + "/" + left.ID)
			if left.Locked {
				w.act(at, "unlock", ``).Operation()
				settle()
			}
			for _, subnet := range left.SubnetIDs {
				w.act(at, "remove-subnet", `{"subnet_id": %q}`, subnet).Operation()
				settle()
			}
			w.delete(at).Operation()
		}
		settle()
		require.Zero(w.t, w.count(collection), collection)
	}
	for _, failed := range rig.Read[struct{ Items []json.RawMessage }](w.Client, "/operations?status=failed&limit=1000").Items {
		require.Regexp(w.t, "injected fault|superseded", string(failed))
	}
}

// A thing has the fields of all resources that the invariants are about.
type thing struct {
	ID, Status, Address string
	Locked              bool
	Addresses           []string
	CIDR                string
	ExternalGateway     bool     `json:"external_gateway"`
	IPAddress           string   `json:"ip_address"`
	ImageID             string   `json:"image_id"`
	InstanceID          string   `json:"instance_id"`
	InterfaceID         string   `json:"interface_id"`
	NetworkID           string   `json:"network_id"`
	PrincipalID         string   `json:"principal_id"`
	RoleID              string   `json:"role_id"`
	RouterID            string   `json:"router_id"`
	SubnetID            string   `json:"subnet_id"`
	VolumeID            string   `json:"volume_id"`
	InterfaceIDs        []string `json:"interface_ids"`
	SecurityGroupIDs    []string `json:"security_group_ids"`
	SubnetIDs           []string `json:"subnet_ids"`
	VolumeIDs           []string `json:"volume_ids"`
}

// checkInvariants reads the whole project, and returns the ids in each collection.
func checkInvariants(t *testing.T, p project) map[string][]string {
	ids, byID := map[string][]string{}, map[string]thing{}
	for _, op := range operations() {
		if op.method == http.MethodPost && strings.HasPrefix(op.OperationID, "create") && !strings.Contains(op.pattern, "{") {
			for _, one := range list[thing](p, op.pattern) {
				if op.pattern == instanceSnapshots {
					one.InstanceID = "" // its origin, which may be gone
				}
				ids[op.pattern], byID[one.ID] = append(ids[op.pattern], one.ID), one
			}
		}
	}

	holders := map[string]string{}
	once := func(what, holder string) {
		require.Empty(t, holders[what], "%s is had by %s too", what, holder)
		holders[what] = holder
	}
	for id, one := range byID {
		for _, ref := range slices.Concat(one.InterfaceIDs, one.SecurityGroupIDs, one.SubnetIDs, one.VolumeIDs, []string{
			one.ImageID, one.InstanceID, one.InterfaceID, one.NetworkID, one.PrincipalID, one.RoleID, one.RouterID, one.SubnetID, one.VolumeID,
		}) {
			require.Equal(t, ref, byID[ref].ID, "a dangling reference in %+v", one)
		}
		if address := cmp.Or(one.IPAddress, one.Address); address != "" {
			once(address+" in "+one.SubnetID, id)
			require.True(t, netip.MustParsePrefix(cmp.Or(byID[one.SubnetID].CIDR, "198.18.0.0/15")).Contains(netip.MustParseAddr(address)))
		}
		for _, attached := range slices.Concat(one.VolumeIDs, one.InterfaceIDs) {
			once(attached, id)
			require.Equal(t, id, byID[attached].InstanceID)
		}
		for i, attached := range one.InterfaceIDs {
			require.Equal(t, byID[attached].IPAddress, one.Addresses[i])
		}
		if instance := byID[one.InstanceID]; one.InstanceID != "" {
			require.Contains(t, slices.Concat(instance.VolumeIDs, instance.InterfaceIDs), id)
		}
		for _, subnet := range one.SubnetIDs {
			once(subnet, id)
		}
		if router := byID[one.RouterID]; one.InterfaceID != "" {
			once("the floating IP of "+one.InterfaceID, id)
			require.True(t, router.ExternalGateway)
			require.Contains(t, router.SubnetIDs, byID[one.InterfaceID].SubnetID)
		}
		if one.Status == "in_use" || one.Status == "available" {
			require.Equal(t, one.Status == "in_use", one.InstanceID != "", "%+v", one)
		}
	}
	return ids
}
