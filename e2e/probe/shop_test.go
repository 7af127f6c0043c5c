package probe_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A flaw is one mistake in a shop.
type flaw string

const (
	ignoresKeys       flaw = "ignores keys"
	refusesRepeats    flaw = "refuses a repeat"
	callsNextOnRepeat flaw = "replays, and still runs the handler"
	hidesRace         flaw = "lets racers run, and gives all the first response"
	checksThenSets    flaw = "checks, then sets"
	loserReleases     flaw = "lets a racer that lost release the key"
	failsInRace       flaw = "fails in a race"
	keysByBody        flaw = "looks up by key and body"
	ignoresBody       flaw = "does not compare the body"
	blocksOnHangUp    flaw = "stays blocked after a hang-up"
	storesAbort       flaw = "stores the error of a hang-up"
	releasesOnHangUp  flaw = "releases the key on a hang-up"
	ignoresRoute      flaw = "does not compare the route"
	ignoresUser       flaw = "has one space of keys"
	ignoresTags       flaw = "ignores If-Match"
	comparesThenSaves flaw = "compares the tag, then writes"
)

// A shop is a small API with a key layer of its own. With no flaw it is correct, whatever its other fields are.
type shop struct {
	flaw flaw
	work time.Duration // of each write

	busy           int  // the status of a racing request; 0 makes it wait
	replayStatus   int  // 0 is the first response's
	stamps         bool // each response has its own request id and time
	keysPerRoute   bool
	undoesOnHangUp bool
	uniqueBodies   bool // a user cannot order the same twice
	staleStatus    int
	// present writes the response to a create. The default is 201 with JSON.
	present func(w http.ResponseWriter, r *http.Request, n int, body string)

	requests atomic.Int64
	mu       sync.Mutex
	records  map[string]*record
	items    map[string][]string // by user and path
	profile  string
	version  int
}

type record struct {
	fingerprint string
	released    atomic.Bool
	done        chan struct{}
	response    *httptest.ResponseRecorder // nil if the key was released
}

func (s *shop) start(t *testing.T) string { return serve(t, s.handler()) }

func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func (s *shop) handler() http.Handler {
	s.records, s.items = map[string]*record{}, map[string][]string{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /{collection}", s.once)
	routes.HandleFunc("GET /{collection}", s.list)
	routes.HandleFunc("GET /profile", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.showProfile(w)
	})
	routes.HandleFunc("PUT /profile", s.edit)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.requests.Add(1); userOf(r) != "ann" && userOf(r) != "bob" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func userOf(r *http.Request) string {
	_, user, _ := strings.Cut(r.Header.Get("Authorization")+r.Header.Get("Cookie"), "token-of-")
	return user
}

// unless leaves out a part of the key layer that the flaw forgets.
func (s *shop) unless(f flaw, part string) string {
	if s.flaw == f {
		return ""
	}
	return part
}

func (s *shop) once(w http.ResponseWriter, r *http.Request) {
	text, _ := io.ReadAll(r.Body)
	body := string(text)
	key := s.unless(ignoresUser, userOf(r)) + " " + r.Header.Get("Idempotency-Key")
	if s.keysPerRoute {
		key += r.URL.Path
	}
	if s.flaw == keysByBody {
		key += body
	}
	own := &record{fingerprint: s.unless(ignoresRoute, r.URL.Path) + s.unless(ignoresBody, body), done: make(chan struct{})}
	s.mu.Lock()
	earlier := s.records[key]
	if earlier == nil && s.flaw != checksThenSets && s.flaw != hidesRace && s.flaw != ignoresKeys {
		s.records[key] = own
	}
	s.mu.Unlock()
	if earlier != nil {
		if s.repeat(w, r, earlier, own.fingerprint); s.flaw == callsNextOnRepeat {
			s.create(httptest.NewRecorder(), r, body)
		}
		return
	}

	time.Sleep(s.work)
	response, hungUp := httptest.NewRecorder(), r.Context().Err() != nil
	switch {
	case hungUp && s.flaw == blocksOnHangUp:
		return
	case hungUp && s.flaw == storesAbort:
		http.Error(response, "context canceled", http.StatusInternalServerError)
	case !hungUp || !s.undoesOnHangUp:
		s.create(response, r, body)
	}
	s.mu.Lock()
	if hungUp && (s.flaw == releasesOnHangUp || s.undoesOnHangUp) || own.released.Load() {
		delete(s.records, key)
	} else if winner := s.records[key]; winner != nil && s.flaw == hidesRace {
		response = winner.response
	} else if s.flaw != ignoresKeys {
		s.records[key], own.response = own, response
	}
	close(own.done)
	s.mu.Unlock()
	s.send(w, response, response.Code)
}

func (s *shop) repeat(w http.ResponseWriter, r *http.Request, earlier *record, fingerprint string) {
	if earlier.fingerprint != fingerprint {
		http.Error(w, "no", http.StatusUnprocessableEntity)
		return
	}
	select {
	case <-earlier.done:
	default:
		if s.flaw == failsInRace {
			http.Error(w, "duplicate key value violates unique constraint", http.StatusInternalServerError)
			return
		} else if s.busy != 0 {
			earlier.released.Store(s.flaw == loserReleases)
			http.Error(w, "later", s.busy)
			return
		}
	}
	select {
	case <-earlier.done:
	case <-r.Context().Done():
		return
	}
	if earlier.response == nil || s.flaw == refusesRepeats {
		http.Error(w, "no", http.StatusConflict)
		return
	}
	s.send(w, earlier.response, cmp.Or(s.replayStatus, earlier.response.Code))
}

func (s *shop) send(w http.ResponseWriter, response *httptest.ResponseRecorder, status int) {
	maps.Copy(w.Header(), response.Header())
	w.WriteHeader(status)
	body := response.Body.String()
	if s.stamps {
		body = fmt.Sprintf(`{"request_id": "req_%d", "served_at": %q, %s`, s.requests.Add(1), time.Now().Format(time.RFC3339Nano), body[1:])
	}
	_, _ = io.WriteString(w, body)
}

// create counts for each user and collection apart, so that two things can have the same id.
func (s *shop) create(w http.ResponseWriter, r *http.Request, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	place := userOf(r) + r.URL.Path
	if s.uniqueBodies && strings.Contains(strings.Join(s.items[place], ""), strconv.Quote(body)) {
		http.Error(w, "that name is taken", http.StatusConflict)
		return
	}
	n := len(s.items[place]) + 1
	item := fmt.Sprintf(`{"id": %d, "asked": %q}`, n, body)
	if s.items[place] = append(s.items[place], item); s.present != nil {
		s.present(w, r, n, body)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	_, _ = io.WriteString(w, item)
}

func (s *shop) list(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(s.items[userOf(r)+r.URL.Path], ","))
}

func (s *shop) tag() string { return fmt.Sprintf(`"v%d"`, s.version) }

func (s *shop) showProfile(w http.ResponseWriter) {
	w.Header().Set("ETag", s.tag())
	_, _ = io.WriteString(w, s.profile)
}

func (s *shop) edit(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Header.Get("If-Match") != s.tag() && s.flaw != ignoresTags {
		http.Error(w, "stale", cmp.Or(s.staleStatus, http.StatusPreconditionFailed))
		return
	}
	if s.flaw == comparesThenSaves {
		s.mu.Unlock()
		time.Sleep(s.work)
		s.mu.Lock()
	}
	s.profile, s.version = string(body), s.version+1
	s.showProfile(w)
}
