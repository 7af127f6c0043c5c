package onceplanetest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/onceplanetest"
)

func TestRequireContractEndsTheTestOnAViolation(t *testing.T) {
	t.Parallel()
	fake := new(fakeT)
	defer fake.end()
	cloud := onceplanetest.Start(fake)
	list := func(query string) {
		response, err := cloud.Client().Get(cloud.ProjectURL + "/volume/volumes?" + query)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
	}

	list("limit=5")
	assert.Empty(t, fatal(cloud.RequireContract))
	list("limt=5")
	assert.Contains(t, fatal(cloud.RequireContract), "unknown-parameter on listVolumes")
	assert.Contains(t, cloud.Contract().Coverage, onceplanetest.Coverage{Operation: "listVolumes", Calls: 2, Statuses: []int{200}})
}
