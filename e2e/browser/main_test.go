// Package browser_test drives the console, the spec browser and the report of a check in headless Chromium.
// Every test also fails on a script error, a breach of the content security policy, or a request to any
// other server.
package browser_test

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const (
	volumes = "/volume/volumes"
	aVolume = `{"name": "data", "size_gb": 10}`
)

// shared is the package's one browser, which the first test that needs it starts.
var shared struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	code := rig.Main(m)
	if shared.stop != nil {
		shared.stop()
	}
	os.Exit(code)
}

func browser(t *testing.T) context.Context {
	t.Helper()
	testenv.Slow(t)
	// The headless shell is the same engine with no window around it, and takes a third of the CPU time.
	path := testenv.Program(t, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
	shared.once.Do(func() {
		options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
			chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		})
		allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, stop := chromedp.NewContext(allocator)
		shared.ctx = ctx
		shared.stop = func() {
			stop()
			free()
		}
		shared.err = chromedp.Do(ctx)
	})
	require.NoError(t, shared.err)
	return shared.ctx
}
