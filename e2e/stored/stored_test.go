// Package stored_test opens the databases that earlier versions wrote. Beside each testdata/NAME.db,
// NAME.json has what its server answered. Neither is ever changed: a later version must keep passing.
// e2e/mock/testdata/stored does the same for a mock.
//
// To change the database's format, add a numbered migration for both SQLite and PostgreSQL, and raise formatVersion in
// resources/db/sqldb/engine. A database's format is the highest version_id in its table onceplane_migrations. Then add
// a database that the new version has written:
//
//	go test ./e2e/stored -run Write -write v4
//
// To change the format of a saved state, raise stateFormat in resources/sandbox, and add a state that the new version
// has exported.
package stored_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

// A transcript is of one sandbox, whose clock is frozen so that nothing in it ever expires.
type transcript struct {
	Sandbox admin.Sandbox `json:"sandbox"`
	// Exchanges are keyed writes, which must be replayed, and reads.
	Exchanges []exchange `json:"exchanges"`
	// Later are reads that must hold once the clock has moved, and the running operations have ended.
	Later []exchange `json:"later"`
}

type exchange struct {
	request
	Status int             `json:"status"`
	Answer json.RawMessage `json:"answer"`
}

func TestEveryStoredDatabaseOpensWhole(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.db")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			stored := readTranscript(t, strings.TrimSuffix(path, ".db")+".json")
			database := filepath.Join(t.TempDir(), "copy.db")
			copyFile(t, path, database)
			c := &caller{t: t, server: rig.Serve(t, "--db", database), sandbox: stored.Sandbox}
			state := c.export()

			c.expect(stored.Exchanges)
			c.advance(time.Minute)
			c.expect(stored.Later)

			if loaded := imported(t, c.server, state); len(portable(stored.Exchanges)) > 0 {
				loaded.expectWorld(stored)
			}
		})
	}
}

func readTranscript(t *testing.T, path string) (stored transcript) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &stored))
	return stored
}

func copyFile(t *testing.T, from, to string) {
	content, err := os.ReadFile(from)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(to, content, 0o644))
}

func (c *caller) expect(exchanges []exchange) {
	require.NotEmpty(c.t, exchanges)
	for _, then := range exchanges {
		now, where := c.send(then.request), then.Method+" "+then.Path
		if assert.Equal(c.t, then.Status, now.Status, "%s: %s", where, now.Answer) {
			covers(c.t, then.Answer, now.Answer, where)
		}
	}
}

// covers requires all that was answered then to be answered now. An object may have gained members.
func covers(t *testing.T, then, now json.RawMessage, where string) {
	var (
		thenMembers, nowMembers map[string]json.RawMessage
		thenItems, nowItems     []json.RawMessage
	)
	switch {
	case then[0] == '{' && json.Unmarshal(then, &thenMembers) == nil && json.Unmarshal(now, &nowMembers) == nil:
		delete(thenMembers, "RequestId") // which ROS renews in every answer
		for name, member := range thenMembers {
			covers(t, member, nowMembers[name], where+" ."+name)
		}
	case then[0] == '[' && json.Unmarshal(then, &thenItems) == nil && json.Unmarshal(now, &nowItems) == nil && len(thenItems) == len(nowItems):
		for i, item := range thenItems {
			covers(t, item, nowItems[i], fmt.Sprintf("%s[%d]", where, i))
		}
	default:
		assert.JSONEq(t, string(then), string(now), where)
	}
}
