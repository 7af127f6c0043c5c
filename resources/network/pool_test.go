package network_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/network"
)

// BenchmarkAllocate creates and removes an interface in a /8 that has few, or many, already.
func BenchmarkAllocate(b *testing.B) {
	for _, taken := range []int{10, 20_000} {
		b.Run(fmt.Sprint("taken=", taken), func(b *testing.B) {
			database, err := db.Open(b.Context(), db.Config{})
			require.NoError(b, err)
			defer database.Close()
			cloud, err := core.New(database, network.Definitions()...)
			require.NoError(b, err)
			sandbox, err := database.Sandbox(store.DefaultSandbox)
			require.NoError(b, err)
			start := func(rule func(*core.Tx) (*api.Operation, error)) (id string) {
				require.NoError(b, cloud.Write(sandbox, func(tx *core.Tx) error {
					op, err := rule(tx)
					if err == nil {
						id = op.ResourceID
					}
					return err
				}))
				return id
			}

			in := &api.SubnetCreate{Name: "wide", CIDR: "10.0.0.0/8"}
			in.NetworkID = start(func(tx *core.Tx) (*api.Operation, error) {
				return network.CreateNetwork(tx, &api.NetworkCreate{Name: "net"})
			})
			subnet := start(func(tx *core.Tx) (*api.Operation, error) { return network.CreateSubnet(tx, in) })
			create := func(tx *core.Tx) (*api.Operation, error) {
				return network.CreateInterface(tx, &api.InterfaceCreate{Name: "eth", SubnetID: subnet})
			}
			for range taken {
				start(create)
			}

			for b.Loop() {
				id := start(create)
				start(func(tx *core.Tx) (*api.Operation, error) { return network.Interfaces.Delete(tx, id) })
			}
		})
	}
}
