package network_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/network"
)

// A site is a sandbox whose operations take no time. It counts the work of its transactions.
type site struct {
	*core.Cloud
	t       *testing.T
	sandbox *db.Sandbox
	work    store.Cost
}

func newSite(t *testing.T) *site {
	t.Parallel()
	s := &site{t: t, sandbox: &db.Sandbox{ID: "test"}}
	database, err := db.Open(t.Context(), db.Config{Observe: func(work store.Cost) { s.work += work }})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, database.Close()) })
	s.Cloud, err = core.New(database, network.Definitions()...)
	require.NoError(t, err)
	require.NoError(t, database.CreateSandbox(s.sandbox, 0))
	return s
}

func attempt[V any](s *site, call func(*core.Tx) (V, error)) (value V, err error) {
	err = s.Write(s.sandbox, func(tx *core.Tx) (err error) {
		value, err = call(tx)
		return err
	})
	return value, err
}

func done[V any](s *site, call func(*core.Tx) (V, error)) V {
	s.t.Helper()
	value, err := attempt(s, call)
	require.NoError(s.t, err)
	return value
}

func created[In any](s *site, create func(*core.Tx, *In) (*api.Operation, error), in In) string {
	s.t.Helper()
	return done(s, func(tx *core.Tx) (*api.Operation, error) { return create(tx, &in) }).ResourceID
}

func (s *site) addRule(group string, port int, name string) []core.Effect {
	return done(s, func(tx *core.Tx) ([]core.Effect, error) {
		_, err := network.CreateRule(tx, group, &api.SecurityGroupRuleCreate{
			Name: name, Direction: api.RuleDirectionIngress, Protocol: api.RuleProtocolTCP, PortMin: port,
		})
		return tx.Effects, err
	})
}

func TestTheHundredthChildIsNoMoreWorkThanTheTenth(t *testing.T) {
	s := newSite(t)
	net, group := created(s, network.CreateNetwork, api.NetworkCreate{}), created(s, network.CreateSecurityGroup, api.SecurityGroupCreate{})
	for name, add := range map[string]func(int){
		"subnet": func(i int) {
			created(s, network.CreateSubnet, api.SubnetCreate{NetworkID: net, CIDR: fmt.Sprintf("10.0.%d.0/24", i)})
		},
		"rule": func(i int) { s.addRule(group, i, "") },
	} {
		work := map[int]float64{}
		for i := 1; i <= 100; i++ {
			before := s.work
			add(i)
			work[i] = float64(s.work - before)
		}
		assert.InDelta(t, work[10], work[100], 0.5, name)
	}
}

func TestASubnetIsRefusedExactlyIfItOverlapsOneOfItsNetwork(t *testing.T) {
	s, random := newSite(t), rand.New(rand.NewPCG(1, 2))
	networks := []string{created(s, network.CreateNetwork, api.NetworkCreate{}), created(s, network.CreateNetwork, api.NetworkCreate{})}
	type subnet struct {
		id, network string
		prefix      netip.Prefix
	}
	var (
		existing []subnet
		refusals int
	)
	for range 600 {
		// These sort one way as numbers, and another as text.
		octet := func() byte { return []byte{0, 9, 10, 100, 255}[random.IntN(5)] }
		wanted := subnet{
			network: networks[random.IntN(2)],
			prefix:  netip.PrefixFrom(netip.AddrFrom4([4]byte{octet(), octet(), octet(), octet()}), 8+random.IntN(23)).Masked(),
		}
		op, err := attempt(s, func(tx *core.Tx) (*api.Operation, error) {
			return network.CreateSubnet(tx, &api.SubnetCreate{NetworkID: wanted.network, CIDR: wanted.prefix.String()})
		})
		overlaps := func(other subnet) bool {
			return other.network == wanted.network && other.prefix.Overlaps(wanted.prefix)
		}
		if !slices.ContainsFunc(existing, overlaps) {
			require.NoError(t, err)
			wanted.id = op.ResourceID
			existing = append(existing, wanted)
			continue
		}
		require.Error(t, err, wanted.prefix)
		named := slices.IndexFunc(existing, func(other subnet) bool { return overlaps(other) && strings.Contains(err.Error(), other.id) })
		require.NotEqual(t, -1, named, err)
		if refusals++; refusals%2 == 0 {
			done(s, func(tx *core.Tx) (*api.Operation, error) { return network.Subnets.Delete(tx, existing[named].id) })
			existing = slices.Delete(existing, named, named+1)
		}
	}
	assert.InDelta(t, 300, refusals, 200, "both outcomes must be common")
}

func TestAGroupShowsItsRulesHoweverItIsRead(t *testing.T) {
	s := newSite(t)
	id := created(s, network.CreateSecurityGroup, api.SecurityGroupCreate{})
	s.addRule(id, 22, "ssh")
	assert.Contains(t, s.addRule(id, 80, "http"), core.Effect{Verb: core.Updated, Type: "security_group", ID: id})

	for _, group := range []*api.SecurityGroup{
		done(s, func(tx *core.Tx) (*api.SecurityGroup, error) {
			return network.SecurityGroups.Patch(tx, id, []byte(`{"name": "web"}`))
		}),
		done(s, func(tx *core.Tx) (*api.SecurityGroup, error) { return network.SecurityGroups.Get(tx, id) }),
		&done(s, func(tx *core.Tx) (*core.Page[api.SecurityGroup], error) {
			return network.SecurityGroups.List(tx, core.Query{})
		}).Items[0],
	} {
		require.Len(t, group.Rules, 2)
		assert.Equal(t, []string{"ssh", "http"}, []string{group.Rules[0].Name, group.Rules[1].Name})
		assert.EqualValues(t, 5, group.Version, "its create counts twice, and each rule and the patch once")
	}
}

func TestRulesCountTowardsTheSizeOfAPageOfGroups(t *testing.T) {
	s := newSite(t)
	for range 3 {
		s.addRule(created(s, network.CreateSecurityGroup, api.SecurityGroupCreate{}), 22, strings.Repeat("a", 2<<20))
	}

	page := done(s, func(tx *core.Tx) (*core.Page[api.SecurityGroup], error) {
		return network.SecurityGroups.List(tx, core.Query{})
	})

	assert.Equal(t, 2, len(page.Items)) //nolint:testifylint // Len would print megabytes
	assert.NotEmpty(t, page.NextCursor)
}

func TestACrowdedSubnetsRouterAndFloatingIPAreFoundInLittleWork(t *testing.T) {
	s := newSite(t)
	subnet := created(s, network.CreateSubnet, api.SubnetCreate{NetworkID: created(s, network.CreateNetwork, api.NetworkCreate{}), CIDR: "10.0.0.0/16"})
	var last string
	for range 300 {
		last = created(s, network.CreateInterface, api.InterfaceCreate{SubnetID: subnet})
	}
	created(s, network.CreateRouter, api.RouterCreate{})
	router := created(s, network.CreateRouter, api.RouterCreate{ExternalGateway: true})
	address, before := created(s, network.CreateFloatingIP, api.FloatingIPCreate{}), s.work

	done(s, func(tx *core.Tx) (*api.Operation, error) {
		return network.AddSubnet(tx, router, &api.RouterSubnet{SubnetID: subnet})
	})
	done(s, func(tx *core.Tx) (*api.Operation, error) {
		return network.Associate(tx, address, &api.FloatingIPAssociate{InterfaceID: last})
	})
	_, err := attempt(s, func(tx *core.Tx) (*api.Operation, error) {
		return network.RemoveSubnet(tx, router, &api.RouterSubnet{SubnetID: subnet})
	})

	require.ErrorContains(t, err, address)
	assert.Less(t, s.work-before, store.Cost(150))
}
