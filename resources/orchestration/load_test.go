package orchestration_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/network"
	"github.com/onceplane/onceplane/resources/orchestration"
)

// A meteredCloud has one sandbox, whose clock is frozen, and counts the work of its transactions.
type meteredCloud struct {
	*core.Cloud
	t              *testing.T
	sandbox        *db.Sandbox
	total, largest store.Cost
	transactions   int
}

func newMeteredCloud(t *testing.T, cfg db.Config, delay time.Duration) *meteredCloud {
	c := &meteredCloud{t: t, sandbox: &db.Sandbox{ID: "test", Frozen: true, OperationDelay: delay}}
	cfg.Observe = func(work store.Cost) {
		c.total, c.largest, c.transactions = c.total+work, max(c.largest, work), c.transactions+1
	}
	database, err := db.Open(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, database.Close()) })
	c.Cloud, err = core.New(database, slices.Concat(network.Definitions(), orchestration.Definitions())...)
	require.NoError(t, err)
	require.NoError(t, database.CreateSandbox(c.sandbox, 0))
	return c
}

// many is a template with copies of a resource.
func many(count int, resource string) string {
	text := "ROSTemplateFormatVersion: 2015-09-01\nResources:\n"
	for i := range count {
		text += fmt.Sprintf("  R%03d: %s\n", i, resource)
	}
	return text
}

const aVPC = "{Type: 'ALIYUN::ECS::VPC'}"

// fullGroup has as many rules as a template may give it, for the ports from first on.
func fullGroup(first int) string {
	var rules []string
	for port := first; port < first+50; port++ {
		rules = append(rules, fmt.Sprintf("{IpProtocol: tcp, PortRange: %d/%[1]d}", port))
	}
	return fmt.Sprintf("{Type: 'ALIYUN::ECS::SecurityGroup', Properties: {SecurityGroupIngress: [%s], SecurityGroupEgress: [%[1]s]}}", strings.Join(rules, ", "))
}

// deploy creates a stack, or updates the one with the id.
func (c *meteredCloud) deploy(id, text string) string {
	parsed, err := orchestration.ParseTemplate(text)
	require.NoError(c.t, err)
	change := orchestration.Change{Region: "r", Template: parsed}
	require.NoError(c.t, c.Write(c.sandbox, func(tx *core.Tx) (err error) {
		if id != "" {
			return orchestration.UpdateStack(tx, &orchestration.Update{Change: change, ID: id})
		}
		id, err = orchestration.CreateStack(tx, &orchestration.Creation{Change: change, Name: "s"})
		return err
	}))
	return id
}

// after moves the clock and reads a stack.
func (c *meteredCloud) after(by time.Duration, id string) (s *orchestration.Stack) {
	require.NoError(c.t, c.DB.Write(c.sandbox, func(tx *db.Tx) error { return tx.Advance(by) }))
	require.NoError(c.t, c.Read(c.sandbox, func(tx *core.Tx) (err error) {
		s, err = orchestration.GetStack(tx, "r", id)
		return err
	}))
	return s
}

// stored asks the database, and settles nothing.
func stored[T any](c *meteredCloud, ask func(store.Tx) (T, error)) (found T) {
	require.NoError(c.t, c.DB.Read(c.sandbox, func(tx *db.Tx) (err error) {
		found, err = ask(tx.Store)
		return err
	}))
	return found
}

func (c *meteredCloud) count(resourceType string) int {
	return stored(c, func(tx store.Tx) (int, error) { return tx.CountResources(store.ResourceQuery{Type: resourceType}) })
}

func TestALargeStackIsSettledInBoundedTransactions(t *testing.T) {
	t.Parallel()
	for name, url := range map[string]func(*testing.T) string{
		"memory":   func(*testing.T) string { return "" },
		"file":     func(t *testing.T) string { return filepath.Join(t.TempDir(), "a.db") },
		"postgres": func(t *testing.T) string { return testenv.Postgres(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const rules = "security_group_rule"
			c := newMeteredCloud(t, db.Config{URL: url(t)}, 0)

			id := c.deploy("", many(12, fullGroup(1)))
			assert.Equal(t, "CREATE_COMPLETE", c.after(0, id).Status)
			assert.Equal(t, 1200, c.count(rules))
			c.deploy(id, many(3, fullGroup(26)))
			assert.Equal(t, "UPDATE_COMPLETE", c.after(0, id).Status)
			assert.Equal(t, 300, c.count(rules))

			assert.Less(t, c.largest, 3*store.BatchCost)
			assert.Greater(t, c.total, 8*store.BatchCost, "the work is too small to show anything")
		})
	}
}

func TestAStepThatTakesSeveralTransactionsStillTakesOneDelay(t *testing.T) {
	t.Parallel()
	c := newMeteredCloud(t, db.Config{}, time.Second)
	each := func(s *orchestration.Stack, status string) {
		t.Helper()
		require.Len(t, s.Members, 200)
		for _, m := range s.Members {
			require.Equal(t, status, m.Status, m.Name)
		}
	}
	id := c.deploy("", many(200, aVPC))
	each(c.after(time.Second, id), "CREATE_IN_PROGRESS")
	each(c.after(time.Second, id), "CREATE_COMPLETE")
	require.NoError(t, c.Write(c.sandbox, func(tx *core.Tx) error { return orchestration.DeleteStack(tx, "r", id) }))
	each(c.after(time.Second, id), "DELETE_IN_PROGRESS")

	assert.Equal(t, "DELETE_COMPLETE", c.after(time.Second, id).Status)
	assert.Equal(t, 4*201, c.count("stack_event"), "each event once")
	assert.Less(t, c.largest, 3*store.BatchCost)
}

func TestAChainOfTenTimesTheResourcesIsAboutTenTimesTheWork(t *testing.T) {
	t.Parallel()
	work := func(links int) store.Cost {
		c, text := newMeteredCloud(t, db.Config{}, 0), many(1, aVPC)
		for i := 1; i < links; i++ {
			text += fmt.Sprintf("  R%03d: {Type: 'ALIYUN::ECS::VPC', DependsOn: R%03d}\n", i, i-1)
		}
		require.Equal(t, "CREATE_COMPLETE", c.after(0, c.deploy("", text)).Status)
		return c.total
	}
	assert.Less(t, work(200), 12*work(20))
}

func TestAStackWaitsForADeleteThatBeganUnderALongerDelay(t *testing.T) {
	t.Parallel()
	c := newMeteredCloud(t, db.Config{}, 0)
	s := c.after(0, c.deploy("", many(1, aVPC)))
	require.NoError(t, c.Write(c.sandbox, func(tx *core.Tx) error {
		tx.Sandbox.OperationDelay = time.Hour
		_, err := network.Networks.Delete(tx, s.Members[0].PhysicalID)
		tx.Sandbox.OperationDelay = 0
		return cmp.Or(err, orchestration.DeleteStack(tx, "r", s.ID))
	}))

	assert.Equal(t, "DELETE_IN_PROGRESS", c.after(time.Hour-time.Second, s.ID).Status)
	assert.Equal(t, "DELETE_COMPLETE", c.after(time.Second, s.ID).Status)
}

func TestStacksThatOutgrowMaxMemoryFailAndRollBack(t *testing.T) {
	t.Parallel()
	const limit = 1 << 20
	c := newMeteredCloud(t, db.Config{MaxMemory: limit}, time.Second)
	var id string
	for range 10 {
		id = c.deploy("", many(200, aVPC))
	}

	last := c.after(time.Hour, id)

	assert.Equal(t, "CREATE_ROLLBACK_COMPLETE", last.Status)
	assert.Contains(t, last.StatusReason, "--max-memory (1.0 MiB)")
	assert.Empty(t, stored(c, store.Tx.Export).Operations, "none is running")
	assert.Less(t, stored(c, store.Tx.ResourceBytes), int64(limit))
}

// joining is a template with no resource, whose one output has a text of the given length, made of little.
func joining(kilobytes int, around string) string {
	join := fmt.Sprintf("{'Fn::Join': [%s, [%s'']]}", strings.Repeat("a", 1000), strings.Repeat("'', ", kilobytes))
	return "ROSTemplateFormatVersion: 2015-09-01\nOutputs: {Big: {Value: " + fmt.Sprintf(around, join) + "}}"
}

func TestWhatAStackComputesEndsItsBatch(t *testing.T) {
	t.Parallel()
	const stacks = 6
	c := newMeteredCloud(t, db.Config{}, time.Second)
	var id string
	for range stacks {
		id = c.deploy("", joining(300, "{'Fn::Length': {'Fn::Split': [b, %s]}}")) // nothing large is stored
	}
	c.transactions = 0

	assert.Equal(t, "CREATE_COMPLETE", c.after(time.Hour, id).Status)
	assert.Greater(t, c.transactions, stacks)
}

func TestOutputsCountTowardsMaxMemory(t *testing.T) {
	t.Parallel()
	const limit = 4 << 20
	c := newMeteredCloud(t, db.Config{MaxMemory: limit}, time.Second)
	var id string
	for range 24 {
		id = c.deploy("", joining(400, "%s"))
	}

	assert.Contains(t, c.after(time.Hour, id).StatusReason, "--max-memory")
	assert.Less(t, stored(c, store.Tx.ResourceBytes), int64(2*limit))
}

func TestAFullDatabaseKeepsOnlySoManyNonces(t *testing.T) {
	t.Parallel()
	c := newMeteredCloud(t, db.Config{MaxMemory: 1}, 0)
	for i := range 49_999 {
		_, err := orchestration.UseNonce(c.Cloud, c.sandbox, strconv.Itoa(i), time.Time{})
		require.NoError(t, err)
	}
	use := func(nonce string) error {
		_, err := orchestration.UseNonce(c.Cloud, c.sandbox, nonce, time.Now().Add(time.Hour))
		return err
	}

	require.NoError(t, use("the last"))
	require.ErrorIs(t, use("one more"), refusal.ErrFull)
	require.NoError(t, c.Sweep(t.Context()))
	require.NoError(t, use("one more"))
	fresh, err := orchestration.UseNonce(c.Cloud, c.sandbox, "the last", time.Time{})
	require.NoError(t, err)
	assert.False(t, fresh, "the sweep has kept what has not expired")
}

func TestABriefListOfStacksHasAllButTheirTemplatesAndResources(t *testing.T) {
	t.Parallel()
	c := newMeteredCloud(t, db.Config{}, 0)
	whole := c.after(0, c.deploy("", many(1, aVPC)+"Description: "+strings.Repeat("é", 100_000)))
	whole.Blueprint, whole.Members, whole.Outputs, whole.Progress = nil, nil, nil, orchestration.Progress{}

	require.NoError(t, c.Read(c.sandbox, func(tx *core.Tx) error {
		listed, _, err := orchestration.ListStacks(tx, core.Search{Parent: "r", Page: 1, Size: 10, Brief: true})
		assert.Equal(t, []orchestration.Stack{*whole}, listed)
		return err
	}))
}
