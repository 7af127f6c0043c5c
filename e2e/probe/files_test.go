package probe_test

import (
	"fmt"
	"io"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const (
	tagsBySeconds    flaw = "makes its tags from whole seconds"
	checksThenMakes  flaw = "checks, then creates"
	ignoresNoneMatch flaw = "ignores If-None-Match"
)

// files is a store of files with strong tags. With no flaw it is correct.
type files struct {
	flaw flaw

	mu      sync.Mutex
	byPath  map[string]storedFile
	version int
}

type storedFile struct{ content, tag string }

func (s *files) start(t *testing.T) string {
	s.byPath = map[string]storedFile{}
	return serve(t, s)
}

func (s *files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	content, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	old, exists := s.byPath[r.URL.Path]
	ifMatch := r.Header.Get("If-Match")
	switch {
	case r.Method == http.MethodGet:
		w.Header().Set("ETag", old.tag)
		_, _ = io.WriteString(w, old.content)
		return
	case ifMatch != "" && ifMatch != old.tag, exists && r.Header.Get("If-None-Match") == "*" && s.flaw != ignoresNoneMatch:
		w.WriteHeader(http.StatusPreconditionFailed)
		return
	case exists && s.flaw == comparesThenSaves, !exists && s.flaw == checksThenMakes:
		s.mu.Unlock()
		time.Sleep(20 * time.Millisecond)
		s.mu.Lock()
	}
	s.version++
	tag := fmt.Sprintf(`"%d"`, s.version)
	if s.flaw == tagsBySeconds {
		tag = fmt.Sprintf(`"%d-%d"`, time.Now().Unix(), len(content))
	}
	s.byPath[r.URL.Path] = storedFile{string(content), tag}
	w.WriteHeader(http.StatusNoContent)
}

// createAndEdit waits for a strong tag, as a client of Apache has to.
const createAndEdit = `file=/files/${ONCEPLANE_RUN_DIR##*-}
put() { printf "$1" | call $file -X PUT --data-binary @- -H "Content-Type: ${TYPE:-text/plain}" -H "$2"; }
put "${CONTENT:-draft} 1" 'If-None-Match: *'
while current=$(tag $file); [ "${current#W/}" != "$current" ]; do sleep 0.1; done
put "${CONTENT:-draft} 2" "If-Match: $current"`

func TestAStoreOfFilesIsBrokenOnlyByItsFlaw(t *testing.T) {
	for f, want := range map[flaw]struct{ experiment, title string }{
		tagsBySeconds:     {"stale-tag", "the content changed under the same strong ETag"},
		comparesThenSaves: {"tag-race", "racing changes with one ETag were both accepted"},
		checksThenMakes:   {"create-race", "racing creates with If-None-Match: * were both accepted"},
		ignoresNoneMatch:  {"create-race", "a create with If-None-Match: * replaced a resource"},
	} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			got := probe(t, (&files{flaw: f}).start(t), createAndEdit, threeRounds)

			assert.Equal(t, []string{want.experiment}, got.with("broken"), got.Stdout)
			assert.Contains(t, got.prose(), "broken: "+want.title)
		})
	}
}

func TestABinaryBodyIsVariedToo(t *testing.T) {
	t.Parallel()
	flags := []string{`--env=CONTENT=\377\000\376`, "--env=TYPE=application/octet-stream", threeRounds}

	flawed := probe(t, (&files{flaw: comparesThenSaves}).start(t), createAndEdit, flags...)
	mended := probe(t, (&files{}).start(t), createAndEdit, flags...)

	assert.Equal(t, []string{"tag-race"}, flawed.with("broken"), flawed.Stdout)
	assert.Equal(t, []string{"create-race", "stale-tag", "tag-race"}, mended.with("held"), mended.Stdout)
}

func TestAnObserverThatNoExperimentNeedsIsLeftOut(t *testing.T) {
	t.Parallel()
	got := probe(t, (&files{}).start(t), createAndEdit, "--observe=echo 0", "--experiment=stale-tag")

	assert.Zero(t, got.Exit, got.Stdout)
	assert.Contains(t, got.prose(), "--observe was not needed")
}

func TestRoundsSaysHowOftenARaceIsTried(t *testing.T) {
	t.Parallel()
	const cleanRuns = 2
	store := &files{}

	probe(t, store.start(t), createAndEdit, "--experiment=create-race", "--rounds=4")

	store.mu.Lock()
	defer store.mu.Unlock()
	assert.Len(t, store.byPath, cleanRuns+4)
}
