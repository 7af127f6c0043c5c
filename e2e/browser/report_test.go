package browser_test

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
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
	script := filepath.Join(dir, "client.sh")
	report := filepath.Join(dir, "report.html")
	rig.WriteFile(t, script, careless)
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

func TestTheReportOfAProbeSaysWhatItsTextDoes(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	browser(t) // which may skip
	replaysAnyBody := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id": "ord_%x"}`, crc32.ChecksumIEEE([]byte(r.Header.Get("Idempotency-Key"))))
	}))
	t.Cleanup(replaysAnyBody.Close)
	const order = `curl -fsS "$ONCEPLANE_API_URL/orders" -H "Idempotency-Key: key-$$" -H 'Content-Type: application/json' -d '{"amount": 5}'`
	dir := t.TempDir()
	result := rig.Run(t, "probe", "--upstream", replaysAnyBody.URL, "--experiment=replay,mismatch",
		"--html", filepath.Join(dir, "report.html"), "--", "sh", "-c", order)
	require.Contains(t, result.Stdout, "Warning: a key with another body", result.Stderr)

	b := open(t, "file://"+dir, "/report.html")
	b.shows(".grid td .warn.mark", "held, with a warning")
	b.shows("#causes > li", "Warning A key with another body gets the first response")
	notes := regexp.MustCompile(`(sent|got): +(.*?)( +<- the flaw)?\n`).FindAllStringSubmatch(result.Stdout, -1)
	require.NotEmpty(t, notes)
	for _, note := range notes {
		assert.Contains(t, b.texts("#causes")[0], note[1]+": "+note[2])
	}
	b.click(".grid td a.warn")
	assert.NotEmpty(t, b.texts(".attempt .sent"))
	b.checkLayout("report-probe")
}
