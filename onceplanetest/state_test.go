package onceplanetest_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/onceplanetest"
)

const oneVolume = `{"format": 1, "settings": {"quotas": {"volumes": 7}},
"resources": {"volume": [{"id": "data", "name": "data", "status": "available", "size_gb": 10, "type": "ssd"}]}}`

func statusOf(t *testing.T, cloud *onceplanetest.Cloud, path string) int {
	response, err := cloud.Client().Get(cloud.ProjectURL + path)
	require.NoError(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(t, err)
	return response.StatusCode
}

func TestACloudStartsFromAStateAndReturnsToIt(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "world.json")
	require.NoError(t, os.WriteFile(path, []byte(oneVolume), 0o644))
	cloud := onceplanetest.Start(t, onceplanetest.StateFile(path), onceplanetest.Frozen())
	saved := cloud.Export()
	assert.Contains(t, string(saved), `"volumes": 7`)
	assert.Contains(t, string(saved), `"frozen": true`)
	assert.Equal(t, string(saved), string(onceplanetest.Start(t, onceplanetest.State(saved)).Export()))

	cloud.Import([]byte(`{"format": 1}`))
	assert.Equal(t, http.StatusNotFound, statusOf(t, cloud, "/volume/volumes/data"))
	cloud.Import(saved)
	cloud.Advance(time.Hour)
	assert.Equal(t, http.StatusOK, statusOf(t, cloud, "/volume/volumes/data"))
	cloud.RequirePass()
}

func TestABrokenStateEndsTheTestWithItsPlace(t *testing.T) {
	t.Parallel()
	fake := new(fakeT)
	defer fake.end()
	broken := []byte(strings.Replace(oneVolume, `"size_gb": 10`, `"size_gb": "10"`, 1))
	assert.Contains(t, fatal(func() { onceplanetest.Start(fake, onceplanetest.State(broken)) }), "resources.volume.0.size_gb: on line 2")
}
