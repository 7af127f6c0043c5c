package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/run"
)

const (
	eraseLine   = "\r\x1b[K"
	redrawEvery = 250 * time.Millisecond
	barWidth    = 16
	// logEvery is how often a pipe gets a line of progress.
	logEvery = 30 * time.Second
)

// A Terminal shows a check on standard output as it goes. In a pipe it writes plain lines, and progress
// only now and then.
// It implements [run.Progress].
type Terminal struct {
	out   io.Writer
	style Style
	live  bool // a line can be drawn and erased
	done  chan struct{}

	mu              sync.Mutex
	started         time.Time
	doing           string
	ran, failed     int
	report          *run.Report // nil until the runs are planned
	planned, logged time.Time
	isOver          map[*run.Run]bool
}

// NewTerminal starts to show progress. Call [Terminal.Close] to end that.
func NewTerminal(out *os.File) *Terminal {
	t := &Terminal{out: out, style: Plain(), done: make(chan struct{}), started: time.Now(), doing: "the clean run"}
	fd := int(out.Fd())
	t.live = term.IsTerminal(fd) && os.Getenv("TERM") != "dumb"
	if !t.live {
		return t
	}
	t.style.Colour = os.Getenv("NO_COLOR") == "" // https://no-color.org
	columns, _, err := term.GetSize(fd)
	if err == nil && columns > 0 {
		t.style.Width = min(columns, 100)
	}
	go func() {
		ticks := time.Tick(redrawEvery)
		for {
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
func (t *Terminal) Planned(report *run.Report) {
	t.update(func() {
		t.report = report
		t.planned = time.Now()
		t.logged = t.planned
		t.isOver = map[*run.Run]bool{}
		fmt.Fprint(t.out, planText(report, t.style))
	})
}

// Running names the run in the line of progress.
func (t *Terminal) Running(r *run.Run) {
	if t.report.Sharing(r) > 0 {
		t.update(func() { t.doing = doing(t.report, r) })
	}
}

func doing(report *run.Report, r *run.Run) string {
	sharing := report.Sharing(r)
	if sharing > 1 {
		return fmt.Sprintf("%d requests under %s", sharing, r.Scenario.Name)
	}
	return runName(r)
}

// Ran counts the run.
func (t *Terminal) Ran(r *run.Run) {
	t.update(func() {
		t.ran++
		if r.Fails {
			t.failed++
		}
		t.isOver[r] = true
		if !t.live && time.Since(t.logged) >= logEvery && t.ran < len(t.report.Runs) {
			t.logged = time.Now()
			fmt.Fprintf(t.out, "%d of %d runs made, %d failed, %s.\n", t.ran, len(t.report.Runs), t.failed, t.timeLeft())
		}
	})
}

// Close erases the line of progress, and writes the report if there is one.
func (t *Terminal) Close(report *run.Report) {
	close(t.done)
	t.update(func() {
		if report != nil {
			fmt.Fprint(t.out, Text(report, t.style))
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
	change()
	if t.live {
		fmt.Fprint(t.out, t.progress())
	}
}

func (t *Terminal) progress() string {
	text := fmt.Sprintf("%s  %s", time.Since(t.started).Truncate(time.Second), t.doing)
	if t.report != nil && len(t.report.Runs) > 0 {
		spent, left := t.estimates()
		filled := int(barWidth * spent / max(1, spent+left))
		text = fmt.Sprintf("[%s] %d/%d, %d failed, %s  %s",
			pad(strings.Repeat("=", filled), barWidth), t.ran, len(t.report.Runs), t.failed, t.timeLeft(), t.doing)
	}
	runes := []rune(visible.Text(text))
	if len(runes) >= t.style.Width { // a line that wraps cannot be erased
		return string(runes[:max(0, t.style.Width-2)]) + "…"
	}
	return visible.Text(text)
}

// estimates adds up those of the runs that are over, and of the others. They grow when runs cannot share an execution.
func (t *Terminal) estimates() (spent, left time.Duration) {
	for _, r := range t.report.Runs {
		if t.isOver[r] {
			spent += t.report.EstimateOf(r)
		} else {
			left += t.report.EstimateOf(r)
		}
	}
	return spent, left
}

// timeLeft scales the estimate of the remaining runs by how the estimates of the others turned out.
func (t *Terminal) timeLeft() string {
	spent, left := t.estimates()
	if t.ran < t.report.Method.Options.Jobs || spent == 0 {
		left = t.report.Estimate() - time.Since(t.planned)
	} else {
		left = time.Duration(float64(left) * float64(time.Since(t.planned)) / float64(spent))
	}
	return "about " + roundedEstimate(left).String() + " left"
}
