package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
)

// A small sandbox has just enough to fill a page.
const (
	smallSandbox = 100
	largeSandbox = 100_000
)

// A visit is one load of a page. In its path, {id} stands for the id of a resource.
type visit struct {
	name, path string
	// next asks for the list's second page, and unchanged for a page that the visitor has already.
	next, unchanged bool
}

// BenchmarkBrowsing has as many operations and keys as volumes, and a journal that has overflowed.
func BenchmarkBrowsing(b *testing.B) {
	small := filled(b, onceplane.Config{}, smallSandbox, site.createVolume)
	large := filled(b, onceplane.Config{}, largeSandbox, site.createVolume)
	require.Contains(b, large.get("/console/default/timeline").body, "overflowed")
	compare(b, small, large, []visit{
		{name: "timeline", path: "timeline"},
		{name: "timeline_filtered", path: "timeline?outcome=executed&operation=volume"},
		{name: "timeline_unchanged", path: "timeline", unchanged: true},
		{name: "overview", path: "state"},
		{name: "resources", path: "state?type=volume"},
		{name: "resources_next", path: "state?type=volume", next: true},
		{name: "resources_by_name", path: "state?type=volume&name=volume-7"},
		{name: "resources_by_status", path: "state?type=volume&status=error"},
		{name: "operations", path: "operations"},
		{name: "operations_by_status", path: "operations?status=failed"},
		{name: "keys", path: "keys"},
		{name: "keys_by_key", path: "keys?key=key-7"},
		{name: "resource", path: "resource?id={id}"},
		{name: "find_id", path: "find?q={id}"},
		{name: "find_nothing", path: "find?q=absent"},
		{name: "topology", path: "topology"},
		{name: "contract", path: "contract"},
	})
}

func BenchmarkBrowsingAMock(b *testing.B) {
	cfg := onceplane.Config{Spec: "testdata/orders.yaml"}
	addOrder := func(s site, n int) {
		s.createInMock("/orders", fmt.Sprintf(`{"name": "order-%d", "status": "paid"}`, n))
	}
	compare(b, filled(b, cfg, smallSandbox, addOrder), filled(b, cfg, largeSandbox, addOrder), []visit{
		{name: "overview", path: "state"},
		{name: "objects", path: "state?type=/orders"},
		{name: "objects_next", path: "state?type=/orders", next: true},
		{name: "objects_by_name", path: "state?type=/orders&name=order-7"},
		{name: "objects_by_status", path: "state?type=/orders&status=void"},
		{name: "object", path: "resource?id={id}"},
		{name: "topology", path: "topology"},
	})
}

// compare makes each visit to both sites in turn. It reports the ratio of their fastest loads, which other work on
// the machine disturbs least.
func compare(b *testing.B, small, large site, visits []visit) {
	for _, v := range visits {
		b.Run(v.name, func(b *testing.B) {
			loadSmall := v.loader(b, small)
			loadLarge := v.loader(b, large)
			onSmall := time.Hour
			onLarge := time.Hour
			for b.Loop() {
				onSmall = min(onSmall, loadSmall())
				onLarge = min(onLarge, loadLarge())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(onLarge)/float64(onSmall), "large/small")
			b.ReportMetric(onLarge.Seconds()*1000, "large-ms")
		})
	}
}

// loader returns a function that makes the visit, and says how long it took.
func (v visit) loader(b *testing.B, s site) func() time.Duration {
	s.t = b
	id := s.get("/console/default/state").find(`resource\?id=([^"]+)`)[0]
	path := "/console/default/" + strings.ReplaceAll(v.path, "{id}", id)
	if v.next {
		path = s.get(path).find(`href="([^"]+)" rel="next"`)[0]
	}
	version := ""
	status := http.StatusOK
	if v.unchanged {
		version = s.get(path).find(`data-version="(\w+)"`)[0]
		status = http.StatusNoContent
	}
	return func() time.Duration {
		began := time.Now()
		require.Equal(b, status, s.get(path, "Onceplane-Version", version).status)
		return time.Since(began)
	}
}

func filled(b *testing.B, cfg onceplane.Config, count int, create func(site, int)) site {
	s := start(b, cfg)
	const clients = 16
	var all sync.WaitGroup
	for first := range clients {
		all.Go(func() {
			for n := first; n < count; n += clients {
				create(s, n)
			}
		})
	}
	all.Wait()
	s.get("/console/default/state") // settles the last of them
	return s
}
