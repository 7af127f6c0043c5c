// Package limits_test holds the server to the table in docs/limits.md. It reads each figure from there.
// It also holds the server to the bounds of fields that the specs state.
package limits_test

import (
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

// A limit is a row of the table.
type limit struct {
	most int
	// figure is how an error must name it.
	figure string
	// status is that of the refusal, or 0 if something else happens.
	status int
}

var (
	tableRow = regexp.MustCompile(`(?m)^\| (\w+) \| (.+) \| ([\d,]+)( [KMG]iB)?[^|]* \| (\d{3})?.*$`)
	// plain drops what may differ between two ways to write a figure.
	plain = strings.NewReplacer(",", "", ".0 ", " ", "`", "")
)

// limits returns the rows by their first two columns, such as "Cloud: Body". It adds those of inSpecs.
func limits(t *testing.T) map[string]limit {
	page, err := os.ReadFile("../../docs/limits.md")
	require.NoError(t, err)
	rows := map[string]limit{}
	for _, cells := range tableRow.FindAllStringSubmatch(string(page), -1) {
		status, _ := strconv.Atoi(cells[5])
		rows[cells[1]+": "+strings.ReplaceAll(cells[2], "`", "")] = newLimit(t, plain.Replace(cells[3]+cells[4]), status)
	}
	for name, stated := range inSpecs {
		rows[name] = newLimit(t, stated.figure, stated.status)
	}
	return rows
}

func newLimit(t *testing.T, figure string, status int) limit {
	most, err := humanize.ParseBytes(figure)
	require.NoError(t, err)
	return limit{most: int(most), figure: figure, status: status}
}

// A probe takes what its limit counts to n, and returns the last answer. It is called with the limit, and
// then with one more.
type probe func(c *client, n int) *rig.Answer

// repeated is the probe of a limit on how often something can be done. Its setUp returns what does it once.
func repeated(setUp func(c *client) func(i int) *rig.Answer) probe {
	return func(c *client, n int) (last *rig.Answer) {
		if c.again == nil {
			if n >= 1000 {
				testenv.Slow(c.t)
			}
			c.again = setUp(c)
		}
		for ; c.done < n && (last == nil || last.Status < http.StatusBadRequest); c.done++ {
			last = c.again(c.done)
		}
		return last
	}
}

// testedElsewhere are the refusals that need a server, a spec or a wait of their own, and where their tests are.
var testedElsewhere = map[string]string{
	"Server: Wait for that room":                  "internal/inflight",
	"Server: Requests that wait for that room":    "internal/inflight",
	"Server: Time to send a whole request":        "e2e/durability",
	"Server: In-memory database, or --max-memory": "e2e/durability",

	"Mock: Names, values and brackets of a JSON body":                                           "e2e/mock",
	"Mock: Size of any other page":                                                              "e2e/mock",
	"Mock: Steps to check a body: about one for each value, in each choice of a oneOf or anyOf": "e2e/mock",
	"Mock: Values that those objects share, counted for each":                                   "e2e/mock",
}

func TestEachLimitCanBeReachedAndOneMoreIsRefusedByName(t *testing.T) {
	t.Parallel()
	rows, probed := limits(t), map[string]bool{}
	for where, probes := range map[string]map[string]probe{
		"Server": serverProbes, "Cloud": cloudProbes, "Azure": azureProbes, "GREM": gremProbes, "ROS": rosProbes, "Lab": labProbes,
		"Mock": mockProbes,
	} {
		for what, try := range probes {
			name := where + ": " + what
			l := rows[name]
			require.NotZero(t, l.status, "docs/limits.md has no refusal for %q", name)
			probed[name] = true
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				c := newClient(t, rig.Shared(t))

				at := try(c, l.most)
				require.Less(t, at.Status, http.StatusBadRequest, "%.1000s", at.Body)
				past := try(c, l.most+1)

				assert.Equal(t, l.status, past.Status, "%.1000s", past.Body)
				assert.True(t, regexp.MustCompile(`[ (]`+l.figure+`[ .";)]`).MatchString(plain.Replace(string(past.Body))),
					"the error does not say %s: %.1000s", l.figure, past.Body)
			})
		}
	}
	for name, l := range rows {
		assert.True(t, l.status == 0 || probed[name] || testedElsewhere[name] != "", "nothing tests the limit %q", name)
	}
}
