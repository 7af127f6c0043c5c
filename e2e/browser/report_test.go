package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// careless is a client that keeps its key after an error status, but takes a new one after a lost answer.
const careless = `echo "$1"
key=1
for _ in 1 2; do
  curl -fsS -o /dev/null "$ONCEPLANE_URL/api/v1/scopes/$ONCEPLANE_PROJECT/volume/volumes" -H "Authorization: Bearer $ONCEPLANE_TOKEN" \
    -H 'Content-Type: application/json' -H "Idempotency-Key: try-$key" -A "$1" -d '{"name": "data", "size_gb": 10}' && exit
  [ $? = 22 ] || key=2
done
exit 1`

func TestTheReportOfACheckIsOneFileWithTheGridAndTimelines(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	dir := t.TempDir()
	script, report := filepath.Join(dir, "client.sh"), filepath.Join(dir, "report.html")
	require.NoError(t, os.WriteFile(script, []byte(careless), 0o600))
	result := rig.Run(t, "check", "--fault=drop_after,error_after,reject", "--html", report, "--", "sh", script, markup("argument"))
	require.Equal(t, 1, result.Exit, result.Stdout+result.Stderr)
	require.NoError(t, os.Remove(script))

	b := open(t, "file://"+dir, "/report.html")
	b.shows("h1 .mark", "FAIL")
	b.shows(".grid td", "unsafe", "recovered", "recovered")
	b.shows(attempts)
	b.checkLayout("report")

	b.click(".grid td a")
	b.shows("article header", "2 attempts, 2 volumes ✕ key-changed-on-retry")
	b.shows(attempts, "lost connection closed key try-1", "202 Accepted key try-2")
	b.checkLayout("report-run")
	b.click(`#run1 .findings a[href$="r2"]`)
	b.shows(".exchange pre", "Authorization: Bearer ***", "202 Accepted")
	assert.Contains(t, b.everything(), "User-Agent: "+markup("argument"))
	assert.Zero(t, eval[int](b, `document.querySelectorAll("script, link, img, [src]").length + performance.getEntriesByType("resource").length`))
	assert.NotContains(t, eval[string](b, "document.documentElement.outerHTML"), "pc_")
}
