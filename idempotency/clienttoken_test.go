package idempotency_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

// The dialect's rules are tested on the ROS API, in e2e/ros. This is what only an importer meets.
func TestClientTokenWorksOnAPlainServer(t *testing.T) {
	protect, err := idempotency.New(idempotency.Config{
		Dialect: idempotency.ClientToken(), Store: idempotency.NewMemoryStore(10), Scope: func(*http.Request) string { return "all" },
	})
	require.NoError(t, err)
	runs := 0
	handler := protect(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		runs++
		fmt.Fprintf(w, `{"Id":9007199254740993,"Name":%q,"RequestId":"first"}`, r.FormValue("Name"))
	}))
	post := func(query, form string) string {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/?"+query, strings.NewReader(form))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, r)
		return w.Body.String()
	}
	post("ClientToken=t", "Name=a")

	assert.Regexp(t, `^\{"Id":9007199254740993,"Name":"a","RequestId":"[0-9a-f-]{36}"\}$`, post("Name=a&ClientToken=t", "ClientToken=t"))
	assert.Contains(t, post("ClientToken=t", "ClientToken=u"), "2 different values of ClientToken")
	assert.Contains(t, post("ClientToken=t", "Name=100%"), `"Code":"InvalidParameter"`)
	assert.Equal(t, 1, runs)
}
