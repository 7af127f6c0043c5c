package browser_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience is how long a page may take to get where a test expects it, on a machine that is busy.
const patience = time.Minute

// A tab is a page of one origin, with its own cookies.
type tab struct {
	t      *testing.T
	ctx    context.Context
	origin string

	mu     sync.Mutex
	faults []string
}

// open returns a tab at an address below the origin.
func open(t *testing.T, origin, path string) *tab {
	t.Helper()
	b := newTab(t, origin)
	b.visit(path)
	return b
}

func newTab(t *testing.T, origin string) *tab {
	t.Helper()
	b := &tab{t: t, origin: origin}
	ctx, stop := chromedp.NewContext(browser(t), chromedp.WithNewBrowserContext(), chromedp.WithListener(b.watch))
	b.ctx = ctx
	t.Cleanup(func() {
		stop()
		assert.Empty(t, b.takeFaults())
	})
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)))
	return b
}

func (b *tab) watch(event any) {
	fault := ""
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		fault = "script error: " + e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			fault += " " + thrown.Description
		}
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			fault = fmt.Sprintf("console.error: %s%s", e.Args[0].Value, e.Args[0].Description)
		}
	case *log.EventEntryAdded:
		// The browser logs every 4xx, and tests ask for some. A file of the page's own must load.
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || strings.Contains(e.Entry.URL, "/assets/")) {
			fault = "browser error: " + e.Entry.Text + " " + e.Entry.URL
		}
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; !strings.HasPrefix(url, b.origin+"/") && !strings.HasPrefix(url, "data:") {
			fault = "request to another host: " + url
		}
	}
	if fault != "" {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.faults = append(b.faults, fault)
	}
}

func (b *tab) takeFaults() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.faults
	b.faults = nil
	return taken
}

func run[T any](b *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (b *tab) do(what string, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := run(b, chromedp.Steps(steps...))
	require.NoError(b.t, err, what)
}

func eval[T any](b *tab, script string) T {
	b.t.Helper()
	value, err := run(b, chromedp.Evaluate[T](script))
	require.NoError(b.t, err, script)
	return value
}

// script runs one for its effect.
func (b *tab) script(text string) {
	b.t.Helper()
	eval[bool](b, text+"; true")
}

func (b *tab) visit(path string) {
	b.t.Helper()
	b.do("visit "+path, chromedp.Navigate(b.origin+path))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do("click "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// leaveBy does something that leads to another page, and waits until that has loaded.
func (b *tab) leaveBy(step func()) {
	b.t.Helper()
	b.script("window.left = true")
	step()
	b.until(`!window.left && document.readyState === "complete"`)
}

// follow clicks a link or a form's button.
func (b *tab) follow(selector string) {
	b.t.Helper()
	b.leaveBy(func() { b.click(selector) })
}

// back presses the browser's Back button.
func (b *tab) back() {
	b.t.Helper()
	b.leaveBy(func() { b.script("setTimeout(() => history.back())") })
}

// fill replaces what a field holds, by typing.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.do("focus "+selector, chromedp.Focus(chromedp.CSS(selector)))
	b.script("document.activeElement.select?.()")
	b.press(text)
}

// paste is fill, all at once.
func (b *tab) paste(selector, text string) {
	b.t.Helper()
	b.fill(selector, "")
	require.True(b.t, eval[bool](b, fmt.Sprintf(`document.execCommand("insertText", false, %q)`, text)))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do("press "+keys, chromedp.KeyEvent(keys))
}

const textsOf = `Array.from(document.querySelectorAll(%q)).filter((e) => e.checkVisibility())
	.map((e) => e.innerText.replace(/\s+/g, " ").trim())`

// texts returns what a reader sees of each visible match.
func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, fmt.Sprintf(textsOf, selector))
}

// await asks the page again until a check passes. An error may only mean that the page is loading.
func await[T any](b *tab, script string, check func(assert.TestingT, T)) {
	b.t.Helper()
	require.EventuallyWithT(b.t, func(c *assert.CollectT) {
		value, err := run(b, chromedp.Evaluate[T](script))
		require.NoError(c, err)
		check(c, value)
	}, patience, 25*time.Millisecond, script)
}

func (b *tab) until(condition string) {
	b.t.Helper()
	await(b, condition, func(t assert.TestingT, holds bool) { assert.True(t, holds) })
}

// shows waits until the selector has just one visible match for each text, in order, that contains it.
func (b *tab) shows(selector string, want ...string) {
	b.t.Helper()
	await(b, fmt.Sprintf(textsOf, selector), func(t assert.TestingT, got []string) {
		assert.True(t, slices.EqualFunc(got, want, strings.Contains), "want %q\n got %q", want, got)
	})
}
