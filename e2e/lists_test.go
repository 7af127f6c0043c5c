package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

// pagesOf follows a list's cursors, and returns the names on each page.
func pagesOf(c *rig.Client, list string) (pages [][]string) {
	c.T.Helper()
	for cursor := ""; len(pages) == 0 || cursor != ""; {
		page := rig.Read[api.VolumeList](c, list+"&cursor="+cursor)
		names := []string{}
		for _, item := range page.Items {
			names = append(names, item.Name)
		}
		pages, cursor = append(pages, names), page.NextCursor
		require.Less(c.T, len(pages), 100)
	}
	return pages
}

func TestListsArePagedOldestFirst(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	assert.JSONEq(t, `{"items": []}`, string(c.Get(volumes).Body))
	for _, name := range []string{"c", "a", "b", "a"} {
		c.Create(volumes, fmt.Sprintf(`{"name": %q, "size_gb": 1}`, name))
	}

	assert.Equal(t, [][]string{{"c", "a"}, {"b", "a"}}, pagesOf(c, volumes+"?limit=2"))
	assert.Equal(t, [][]string{{"a"}, {"a"}}, pagesOf(c, volumes+"?limit=1&name=a&status=available"))
	assert.Equal(t, [][]string{{}}, pagesOf(c, volumes+"?status=creating"))
	assert.Equal(t, [][]string{{}}, pagesOf(c, volumes+"?status=%00%ff&name=%00%ff"))
	assert.Equal(t, [][]string{{"small", "medium", "large"}, {"xlarge", "2xlarge"}}, pagesOf(c, "/compute/flavors?limit=3"))

	c.Get(volumes+"?cursor=next").Problem(http.StatusBadRequest, "BAD_REQUEST")
	for _, limit := range []string{"0", "1001", "ten", "1&limit=2"} {
		assert.Equal(t, "limit", c.Get(volumes+"?limit="+limit).Problem(http.StatusUnprocessableEntity, "VALIDATION_FAILED").Errors[0].Field)
	}
}

func TestAPageHasFiftyByDefault(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	for range 51 {
		c.Create(volumes, aVolume)
	}

	pages := pagesOf(c, volumes+"?")

	require.Len(t, pages, 2)
	assert.Len(t, pages[0], 50)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	const name = "データ '; DROP TABLE resources; -- <b>&\x00 "
	const quoted = `"データ '; DROP TABLE resources; -- <b>&\u0000 "`
	volume := volumes + "/" + c.Create(volumes, `{"name": `+quoted+`, "size_gb": 1, "description": "one", "tags": {"a": "1", "b": "2"}}`)
	assert.Equal(t, [][]string{{name}}, pagesOf(c, volumes+"?name="+url.QueryEscape(name)))

	retagged := rig.As[api.Volume](c.Do(http.MethodPut, volume+"/tags", `{"tags": {"b": ""}}`).Is(http.StatusOK))
	assert.Equal(t, api.Tags{"b": ""}, retagged.Tags)
	assert.Equal(t, "one", retagged.Description)

	patched := rig.As[api.Volume](c.Do(http.MethodPatch, volume, `{"description": null}`,
		rig.IfMatch("*"), rig.Header("Content-Type", "application/merge-patch+json")).Is(http.StatusOK))
	assert.Empty(t, patched.Description)
	assert.Equal(t, name, patched.Name)
}

func TestCatalogueImageTakesTheProjectsTags(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	before := pagesOf(c, "/compute/images?")

	c.Do(http.MethodPut, "/compute/images/ubuntu-24.04/tags", `{"tags": {"approved": "yes"}}`).Is(http.StatusOK)

	assert.Equal(t, api.Tags{"approved": "yes"}, rig.Read[api.ImageList](c, "/compute/images?name=ubuntu-24.04").Items[0].Tags)
	assert.Equal(t, before, pagesOf(c, "/compute/images?"))
}
