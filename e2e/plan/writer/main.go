// Command writer makes the writes that its arguments name. Each is PATH, or PATH:BUG for one with a mistake.
// PATH:replays sends the write before it once more, with the same key, and does not retry that.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

var (
	parallel = flag.Bool("parallel", false, "make all the writes at once")
	budget   = flag.Int64("budget", 1000, "how many retries it makes in all")

	process = rand.Text()
	retries atomic.Int64
	failed  atomic.Bool
)

const attempts = 3

// A write is one thing that the command means to do.
type write struct {
	path, bug, key, name string
	// wasLost says that a response never came.
	wasLost bool
}

func main() {
	flag.Parse()
	var running sync.WaitGroup
	var previous *write
	skipsNext := false
	for i, argument := range flag.Args() {
		path, bug, _ := strings.Cut(argument, ":")
		w := &write{path: path, bug: bug, key: rand.Text(), name: "item-" + strconv.Itoa(i)}
		if bug == "replays" {
			w = &write{path: path, bug: "no-retry", key: previous.key, name: previous.name}
		}
		previous = w
		switch {
		case *parallel:
			running.Go(w.do)
		case skipsNext:
			skipsNext = false
		case !failed.Load():
			w.do()
			skipsNext = w.bug == "skips-next" && w.wasLost
		}
	}
	running.Wait()
	if failed.Load() {
		os.Exit(1)
	}
}

func (w *write) do() {
	for attempt := range attempts {
		status, wait := w.send()
		if status/100 == 2 {
			failed.CompareAndSwap(false, attempt > 0 && w.bug == "breaks-on-retry")
			return
		}
		w.wasLost = w.wasLost || status == 0
		if w.bug == "swallows" {
			return
		}
		if w.bug == "no-retry" || retries.Add(1) > *budget {
			break
		}
		w.prepareRetry(wait)
	}
	failed.Store(true)
}

func (w *write) prepareRetry(wait time.Duration) {
	switch w.bug {
	case "new-key":
		w.key = rand.Text()
	case "new-name":
		w.key = rand.Text()
		w.name += "-again"
	case "impatient":
		wait = 0
	}
	time.Sleep(max(wait, 15*time.Millisecond))
}

// send returns the status 0 if no whole response came.
func (w *write) send() (status int, wait time.Duration) {
	body := strings.NewReader(fmt.Sprintf(`{"name": %q}`, w.name))
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, os.Getenv("ONCEPLANE_API_URL")+w.path, body)
	if err != nil {
		return 0, 0
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Process", process)
	if w.bug != "no-key" {
		request.Header.Set("Idempotency-Key", w.key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, 0
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0, 0
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return response.StatusCode, time.Duration(seconds) * time.Second
}
