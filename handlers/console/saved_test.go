package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/resources/sandbox"
)

const multipart = "multipart/form-data; boundary=B"

func upload(name, text string) string {
	return "--B\r\nContent-Disposition: form-data; name=\"state\"; filename=\"" + name + "\"\r\n\r\n" + text + "\r\n--B--\r\n"
}

func TestAnUploadThatIsNoStateIsRefusedAndChangesNothing(t *testing.T) {
	s := start(t, onceplane.Config{})
	s.createVolume(1)
	whole := upload("world.json", s.get("/console/default/save").body)
	for want, body := range map[string]string{
		"Choose a file":        upload("", ""),
		"did not arrive whole": whole[:len(whole)/2],
		"line 1":               upload("notes.txt", "milk, eggs"),
		"limit of 64 MiB":      upload("huge.json", strings.Repeat(" ", sandbox.MaxState+1)),
	} {
		a := s.post("/console/default/load", body, "Content-Type", multipart)
		assert.Equal(t, 4, a.status/100, want)
		assert.Contains(t, strings.Join(a.find(`role="alert">(.*)`), ""), want)
		assert.Contains(t, s.get("/console/default/state").body, "volume-1", want)
	}
	assert.Equal(t, http.StatusSeeOther, s.post("/console/default/load", whole, "Content-Type", multipart).status)
}

func TestSavingLoadingAndCopyingNeedTheAdminToken(t *testing.T) {
	s := start(t, onceplane.Config{AdminToken: "pa_admin"})
	assert.Equal(t, http.StatusUnauthorized, s.get("/console/default/save").status)
	assert.Equal(t, http.StatusUnauthorized, s.post("/console/default/load", upload("world.json", "{}"), "Content-Type", multipart).status)
	assert.Equal(t, http.StatusUnauthorized, s.post("/console/default/copy", "").status)
	assert.Equal(t, http.StatusOK, s.get("/console/default/save", "Authorization", "Bearer pa_admin").status)
}
