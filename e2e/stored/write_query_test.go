package stored_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

var queryName = flag.String("write-query", "", "write testdata/`NAME`.db and NAME.json, with a key that was sent with a query")

// TestWriteADatabaseOfAKeySentWithAQuery adds a pair to testdata. Format 1 has the query in the key's fingerprint.
//
//	go test ./e2e/stored -run WithAQuery -write-query v2-query
func TestWriteADatabaseOfAKeySentWithAQuery(t *testing.T) {
	t.Parallel()
	stem, database := filepath.Join(t.TempDir(), "trial"), filepath.Join(t.TempDir(), "new.db")
	if *queryName != "" {
		stem = filepath.Join("testdata", *queryName)
		require.NoFileExists(t, stem+".db", "a stored database is never written again")
	}
	server := rig.Serve(t, "--db", database)
	sandbox := server.Sandbox(`{"frozen": true}`).Sandbox
	w := &writer{caller: caller{t: t, server: server, sandbox: sandbox}}
	w.Sandbox = sandbox
	w.post("cloud", "", "/network/networks?trace=1", `{"name": "main"}`)
	w.read("cloud", "/network/networks")
	w.Later = append(w.Later, w.ok(w.reads[0]))

	require.Zero(t, server.Stop(os.Interrupt))
	copyFile(t, database, stem+".db")
	text, err := json.MarshalIndent(w.transcript, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(stem+".json", append(origin.ReplaceAll(text, []byte("http://localhost")), '\n'), 0o644))
}
