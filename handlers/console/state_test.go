package console_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/internal/testenv"
)

func (s site) sendToMock(method, path, body string) answer {
	s.t.Helper()
	a := s.sendTo(s.APIURL(), method, path, body, "Content-Type", "application/json")
	require.Less(s.t, a.status, http.StatusMultipleChoices, a.body)
	return a
}

// createInMock returns the new object's path.
func (s site) createInMock(list, body string) string {
	s.t.Helper()
	return list + "/" + s.sendToMock(http.MethodPost, list, body).find(`"id": ?(\d+)`)[0]
}

func TestEachCollectionOfAMockIsListedWholeAndApart(t *testing.T) {
	t.Run("memory", func(t *testing.T) { checkCollections(t, "") })
	t.Run("file", func(t *testing.T) { checkCollections(t, filepath.Join(t.TempDir(), "state.db")) })
	t.Run("postgres", func(t *testing.T) { checkCollections(t, testenv.Postgres(t)) })
}

func checkCollections(t *testing.T, database string) {
	s := start(t, onceplane.Config{Spec: "testdata/orders.yaml", DB: database})
	const orders = 60 // more than a page
	for n := range orders {
		order := s.createInMock("/orders", fmt.Sprintf(`{"name": "order-%d", "status": "step-%d"}`, n, n))
		s.createInMock(order+"/refunds", fmt.Sprintf(`{"name": "refund-%d", "status": "étape %d"}`, n, n))
	}
	s.sendToMock(http.MethodPut, "/profile", `{"name": "mine"}`)
	s.sendToMock(http.MethodPut, "/theme", `{"name": "dark"}`)

	// listed follows a list to its last page.
	listed := func(query string) (names []string) {
		for pages := []string{"/console/default/state?" + query}; pages != nil; {
			page := s.get(pages[0])
			names = append(names, page.find(`class="name"><bdi>([^<]*)`)...)
			pages = page.find(`href="([^"]+)" rel="next"`)
		}
		return names
	}
	for noun, collection := range map[string]string{"order": "/orders", "refund": "/orders/{id}/refunds"} {
		var newestFirst []string
		for n := range orders {
			newestFirst = append(newestFirst, fmt.Sprint(noun, "-", orders-1-n))
		}
		assert.Equal(t, newestFirst, listed("type="+collection))
		assert.Equal(t, []string{noun + "-1"}, listed("type="+collection+"&name="+noun+"-1"))
	}
	assert.Equal(t, []string{"order-1"}, listed("type=/orders&status=step-1"))
	assert.Equal(t, []string{"refund-1"}, listed("status=%C3%A9tape+1"))
	assert.Equal(t, []string{"mine"}, listed("type=/profile"))
	assert.Equal(t, []string{"dark"}, listed("type=/theme"))
	assert.Empty(t, listed("type=/absent"))
	counts := s.get("/console/default/state").find(`title="/[^>]*>\w+ <span class="faint">(\d+)`)
	assert.Equal(t, "60 60 1 1", strings.Join(counts, " "))
}
