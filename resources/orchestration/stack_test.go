package orchestration_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/network"
	"github.com/onceplane/onceplane/resources/orchestration"
	"github.com/onceplane/onceplane/resources/orchestration/template"
	"github.com/onceplane/onceplane/resources/volume"
)

func newCloud(t *testing.T) (*core.Cloud, *db.Sandbox) {
	database, err := db.Open(t.Context(), db.Config{DefaultToken: "token", MaxMemory: 1 << 30})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	cloud, err := core.New(database, slices.Concat(compute.Definitions(), network.Definitions(), volume.Definitions(), orchestration.Definitions())...)
	require.NoError(t, err)
	sandbox, err := database.Sandbox(store.DefaultSandbox)
	require.NoError(t, err)
	return cloud, sandbox
}

func TestANonceIsSpentUntilItsTime(t *testing.T) {
	cloud, sandbox := newCloud(t)
	for i, c := range []struct {
		life  time.Duration
		fresh bool
	}{{-time.Second, true}, {time.Hour, true}, {-time.Second, false}, {time.Hour, false}} {
		fresh, err := orchestration.UseNonce(cloud, sandbox, "n\x00", time.Now().Add(c.life))
		require.NoError(t, err)
		require.Equal(t, c.fresh, fresh, "use %d", i)
	}
}

// randomTemplate draws from so few choices that two templates share resources, which change, move, swap
// their order or type, or cannot be made.
func randomTemplate(random *rand.Rand) (text string, resources int) {
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	vpc, group := one("V1", "V1", "V2"), one("G1", "G2")
	lines := []string{
		fmt.Sprintf("%s: {Type: 'ALIYUN::ECS::VPC', Properties: {VpcName: %s}}", vpc, one("a", "b")),
		fmt.Sprintf("S: {Type: 'ALIYUN::ECS::VSwitch', Properties: {VpcId: !Ref %s, CidrBlock: 10.0.%s.0/24}}", vpc, one("1", "1", "2")),
		fmt.Sprintf("%s: {Type: 'ALIYUN::ECS::SecurityGroup', Properties: {VpcId: !Ref %s}}", group, vpc),
		fmt.Sprintf("I: {Type: 'ALIYUN::ECS::Instance', Properties: {VSwitchId: !Ref S, SecurityGroupId: !Ref %s, ImageId: %s, InstanceType: %s}}",
			group, one("debian", "rocky"), one("small", "small", "large", "none")),
		fmt.Sprintf("D: {Type: 'ALIYUN::ECS::%s, DependsOn: %s}", one("Disk', Properties: {Size: 2}", "Disk', Properties: {Size: 1}", "VPC'"), one("I", "S")),
	}
	lines = lines[:len(lines)-random.IntN(3)]
	return "ROSTemplateFormatVersion: 2015-09-01\nResources:\n  " + strings.Join(lines, "\n  "), len(lines)
}

func TestNoSequenceOfUpdatesLosesTrackOfAResource(t *testing.T) {
	cloud, sandbox := newCloud(t)
	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	var id string
	// settled requires the stack to know of exactly what the sandbox has.
	settled := func() (status string, members int) {
		require.NoError(t, cloud.Write(sandbox, func(tx *core.Tx) error {
			s, err := orchestration.GetStack(tx, "r", id)
			require.NoError(t, err)
			existing := 0
			for _, count := range []func(*core.Tx) (int, error){
				network.Networks.Count, network.Subnets.Count, network.SecurityGroups.Count, volume.Volumes.Count, compute.Instances.Count,
			} {
				n, err := count(tx)
				require.NoError(t, err)
				existing += n
			}
			status, members, seen[s.Status] = s.Status, len(s.Members), true
			require.Len(t, slices.DeleteFunc(s.Members, func(m *orchestration.Member) bool { return m.PhysicalID == "" }), existing)
			require.NotContains(t, s.StatusReason, "in use", "it deletes in order")
			return nil
		}))
		return status, members
	}

	for range 25 {
		id = ""
		kept := 0
		for i := range 5 {
			text, resources := randomTemplate(random)
			parsed, err := orchestration.ParseTemplate(text)
			require.NoError(t, err)
			change := orchestration.Change{Region: "r", Template: parsed, Tags: []orchestration.Tag{{Key: template.Text(fmt.Sprint(i))}}} // a template may repeat
			require.NoError(t, cloud.Write(sandbox, func(tx *core.Tx) (err error) {
				if id != "" {
					return orchestration.UpdateStack(tx, &orchestration.Update{Change: change, ID: id, Replace: random.IntN(4) > 0})
				}
				id, err = orchestration.CreateStack(tx, &orchestration.Creation{Change: change, Name: "s", DisableRollback: true})
				return err
			}))
			switch status, members := settled(); status {
			case "CREATE_COMPLETE", "UPDATE_COMPLETE":
				require.Equal(t, resources, members, text)
				kept = members
			case "ROLLBACK_COMPLETE":
				require.Equal(t, kept, members, text)
			default:
				require.Contains(t, status, "_FAILED")
			}
		}
		require.NoError(t, cloud.Write(sandbox, func(tx *core.Tx) error { return orchestration.DeleteStack(tx, "r", id) }))
		status, members := settled()
		require.Equal(t, "DELETE_COMPLETE", status)
		require.Zero(t, members)
	}
	for _, status := range []string{"CREATE_FAILED", "UPDATE_FAILED", "UPDATE_COMPLETE", "ROLLBACK_COMPLETE"} {
		require.True(t, seen[status], "no sequence reached %s", status)
	}
}
