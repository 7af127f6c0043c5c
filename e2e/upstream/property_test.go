package upstream_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// responseShapes have @ for the number of the thing that a write made, and % for that of the request.
var responseShapes = map[string]string{
	"an id":           `{"id": "obj_@", "request_id": "r%"}`,
	"an unusual id":   `{"pspReference": "PSP@Z", "resultCode": "ok"}`,
	"ids in a batch":  `{"Successful": [{"MessageId": "a@"}, {"MessageId": "b@"}]}`,
	"a header":        ``,
	"a balance":       `{"id": "wallet_1", "balance": $}`,
	"a wallet's id":   `{"id": "wallet_1"}`,
	"a timestamp":     `{"ok": true, "ts": "1767200000.00@"}`,
	"nothing":         `{"ok": true}`,
	"only the call's": `{"ok": true, "trace_id": "t%"}`,
}

// A drawnServer keeps the true count of its effects.
type drawnServer struct {
	shape string
	// recognises is what it tells a retry by: nothing, keys, or anything.
	recognises string
	// firstTime is what it does once it has saved a write for the first time: it answers, fails, drops or is slow.
	firstTime string

	stateFile string
	mu        sync.Mutex
	requests  int
	effects   map[string]int // by path
	writes    map[string][]effect
}

// An effect is one time that the server ran a write.
type effect struct {
	key    string
	number int
}

func (s *drawnServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	done, request, isFirst := s.run(r)
	switch {
	case isFirst && s.firstTime == "fails":
		http.Error(w, "failed after saving", http.StatusInternalServerError)
		return
	case isFirst && s.firstTime == "drops":
		panic(http.ErrAbortHandler)
	case isFirst && s.firstTime == "is slow":
		time.Sleep(3 * shopperTimeout) // the proxy does not pass on that the client has left
	}
	fill := strings.NewReplacer("@", fmt.Sprint(len(r.URL.Path), done.number), "%", fmt.Sprint(request), "$", fmt.Sprint(5*done.number))
	body := strings.ReplaceAll(fill.Replace(responseShapes[s.shape]), " ", "")
	if body == "" {
		w.Header().Set("X-Message-Id", fmt.Sprintf("msg%d-%d", len(r.URL.Path), done.number))
	}
	fmt.Fprint(w, body)
}

func (s *drawnServer) run(r *http.Request) (done effect, request int, isFirst bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	write := r.Header.Get("X-Execution") + r.URL.Path
	key := r.Header.Get("Idempotency-Key")
	for _, earlier := range s.writes[write] {
		if s.recognises == "anything" || s.recognises == "keys" && key != "" && earlier.key == key {
			return earlier, s.requests, false
		}
	}
	s.effects[r.URL.Path]++
	done = effect{key, s.effects[r.URL.Path]}
	s.writes[write] = append(s.writes[write], done)
	s.printState()
	return done, s.requests, len(s.writes[write]) == 1
}

func (s *drawnServer) printState() {
	if err := os.WriteFile(s.stateFile, fmt.Appendf(nil, "orders|%d\nmails|%d\n", s.effects["/orders"], s.effects["/mails"]), 0o600); err != nil {
		panic(err)
	}
}

// clientCausedDuplicate is false for what ran twice under one key.
func (s *drawnServer) clientCausedDuplicate() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, effects := range s.writes {
		if slices.ContainsFunc(effects[1:], func(e effect) bool { return e.key == "" || e.key != effects[0].key }) {
			return true
		}
	}
	return false
}

const shopperTimeout = 100 * time.Millisecond

func TestTheVerdictAgreesWithWhatReallyHappenedOnTheServer(t *testing.T) {
	const draws = 72
	shopper := rig.Build(t, "e2e/upstream/shopper")
	var judged, unproven, duplicates atomic.Int64
	t.Cleanup(func() {
		t.Logf("with no observer, %d of %d runs are unproven; %d of %d draws had a duplicate", unproven.Load(), judged.Load(), duplicates.Load(), draws)
	})
	for seed := range uint64(draws) {
		random := rand.New(rand.NewPCG(seed, 25))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		shape := pick(slices.Sorted(maps.Keys(responseShapes))...)
		recognises := pick("nothing", "keys", "keys", "anything")
		firstTime := pick("answers", "answers", "answers", "fails", "drops", "is slow")
		keys := pick("none", "none", "none", "kept", "kept", "changed")
		retries := pick("request", "request", "job", "refused")
		command := []string{shopper, "-keys=" + keys, "-retries=" + retries, "-nonce=" + pick("true", "false")}
		if firstTime == "is slow" {
			command = append(command, "-timeout="+shopperTimeout.String())
		}

		for _, observed := range []bool{false, true} {
			name := fmt.Sprintf("%d: %s, recognises %s, %s, %s, observed %t", seed, shape, recognises, firstTime, command[1:], observed)
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				server := &drawnServer{
					shape: shape, recognises: recognises, firstTime: firstTime,
					stateFile: filepath.Join(t.TempDir(), "state"), effects: map[string]int{}, writes: map[string][]effect{},
				}
				server.printState()
				listening := httptest.NewServer(server)
				defer listening.Close()
				flags := []string{"--upstream", listening.URL, "--occurrence=1", "--fault=drop_before,drop_after,error_after,reject"}
				if keys == "kept" || retries == "refused" { // such a client is correct
					flags = append(flags, "--fault=outage,drop_then_outage")
				}
				if observed {
					flags = append(flags, "--env=STATE="+server.stateFile, `--observe=cat "$STATE"`)
				}

				result, got := rig.Check[report](t, command, flags...)

				if server.clientCausedDuplicate() {
					assert.NotZero(t, result.Exit, result.Stdout)
				} else if keys != "changed" {
					assert.NotEqual(t, 1, result.Exit, result.Stdout)
				}
				if observed {
					assert.NotContains(t, result.Stdout, "possible-duplicate")
					return
				}
				if server.clientCausedDuplicate() {
					duplicates.Add(1)
				}
				for _, r := range got.Runs {
					judged.Add(1)
					if r.Outcome == "unproven" {
						unproven.Add(1)
					}
				}
			})
		}
	}
}
