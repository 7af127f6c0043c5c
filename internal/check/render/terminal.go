package render

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/onceplane/onceplane/internal/check"
)

const (
	eraseLine   = "\r\x1b[K"
	redrawEvery = 250 * time.Millisecond
	barWidth    = 16
)

// A Terminal shows a check on standard output as it goes. In a pipe it writes plain lines and no progress.
// It implements [check.Progress].
type Terminal struct {
	out   io.Writer
	style Style
	live  bool // a line can be drawn and erased
	done  chan struct{}

	mu                  sync.Mutex
	started             time.Time
	doing               string
	ran, failed, ofRuns int
}

// NewTerminal starts to show progress. Call [Terminal.Close] to end that.
func NewTerminal(out *os.File) *Terminal {
	t := &Terminal{out: out, style: Plain(), done: make(chan struct{}), started: time.Now(), doing: "the clean run"}
	fd := int(out.Fd())
	if t.live = term.IsTerminal(fd) && os.Getenv("TERM") != "dumb"; !t.live {
		return t
	}
	t.style.Colour = os.Getenv("NO_COLOR") == "" // https://no-color.org
	if columns, _, err := term.GetSize(fd); err == nil && columns > 0 {
		t.style.Width = min(columns, 100)
	}
	go func() {
		for ticks := time.Tick(redrawEvery); ; {
			t.update(func() {})
			select {
			case <-ticks:
			case <-t.done:
				return
			}
		}
	}()
	return t
}

// Planned says how many runs follow.
func (t *Terminal) Planned(r *check.Report) {
	t.update(func() {
		t.ofRuns = len(r.Runs)
		fmt.Fprint(t.out, Plan(r, t.style))
	})
}

// Running names the run in the line of progress.
func (t *Terminal) Running(run *check.Run) { t.update(func() { t.doing = name(run) }) }

// Ran counts the run.
func (t *Terminal) Ran(run *check.Run) {
	t.update(func() {
		if t.ran++; run.Fails {
			t.failed++
		}
	})
}

// Close erases the line of progress, and writes the report if there is one.
func (t *Terminal) Close(r *check.Report) {
	close(t.done)
	t.update(func() {
		if r != nil {
			fmt.Fprint(t.out, Text(r, t.style))
		}
		t.live = false
	})
}

// update makes a change, which may write lines, and draws the progress below them.
func (t *Terminal) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.live {
		fmt.Fprint(t.out, eraseLine)
	}
	if change(); t.live {
		fmt.Fprint(t.out, t.progress())
	}
}

func (t *Terminal) progress() string {
	text := fmt.Sprintf("%s  %s", time.Since(t.started).Truncate(time.Second), t.doing)
	if t.ofRuns > 0 {
		filled := barWidth * t.ran / t.ofRuns
		text = fmt.Sprintf("[%s] %d/%d, %d failed  %s", pad(strings.Repeat("=", filled), barWidth), t.ran, t.ofRuns, t.failed, text)
	}
	return clip(text, t.style.Width-1) // a line that wraps cannot be erased
}
