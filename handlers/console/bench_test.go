package console_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
)

// BenchmarkBrowsing loads each page from a small sandbox and a large one in turn, and reports the ratio of
// their fastest loads, which other work on the machine disturbs least. The small one has just enough to fill a
// page. The large one has 100,000 each of resources, operations and keys, and a journal that has overflowed.
func BenchmarkBrowsing(b *testing.B) {
	small, large := filled(b, 100), filled(b, 100_000)
	require.Contains(b, large.get("/console/default/timeline").body, "overflowed")
	second := func(s site, path string) string { return s.get(path).find(`href="([^"]+)" rel="next"`)[0] }

	for _, page := range []struct {
		name, path      string
		next, unchanged bool
	}{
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
	} {
		b.Run(page.name, func(b *testing.B) {
			loader := func(s site) func() time.Duration {
				s.t = b
				path, version, status := "/console/default/"+page.path, "", http.StatusOK
				path = strings.ReplaceAll(path, "{id}", s.get("/console/default/state").find(`resource\?id=([\w-]+)`)[0])
				if page.next {
					path = second(s, path)
				}
				if page.unchanged {
					version, status = s.get(path).find(`data-version="(\w+)"`)[0], http.StatusNoContent
				}
				return func() time.Duration {
					began := time.Now()
					require.Equal(b, status, s.get(path, "Onceplane-Version", version).status)
					return time.Since(began)
				}
			}
			loadSmall, loadLarge := loader(small), loader(large)
			onSmall, onLarge := time.Hour, time.Hour
			for b.Loop() {
				onSmall, onLarge = min(onSmall, loadSmall()), min(onLarge, loadLarge())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(onLarge)/float64(onSmall), "large/small")
			b.ReportMetric(onLarge.Seconds()*1000, "large-ms")
		})
	}
}

func filled(b *testing.B, volumes int) site {
	s := start(b, onceplane.Config{})
	const clients = 16
	var all sync.WaitGroup
	for first := range clients {
		all.Go(func() {
			for n := first; n < volumes; n += clients {
				s.createVolume(n)
			}
		})
	}
	all.Wait()
	s.get("/console/default/state") // settles the last of them
	return s
}
