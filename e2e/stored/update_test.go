package stored_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// Format 1 has no digest of a stack's template, and fewer attributes of its resources.
func TestAStackOfFormat1CanBeUpdatedLikeAnyOther(t *testing.T) {
	t.Parallel()
	var stored transcript
	text, err := os.ReadFile("testdata/v1-stacks.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &stored))
	database := filepath.Join(t.TempDir(), "copy.db")
	copyFile(t, "testdata/v1-stacks.db", database)
	c := &caller{t: t, server: rig.Serve(t, "--db", database), sandbox: stored.Sandbox}
	c.advance(time.Minute)
	ros := func(query string) []byte {
		return c.send(request{API: "ros", Method: http.MethodGet, Path: query}).Answer
	}
	var listed struct{ Stacks []made }
	require.NoError(t, json.Unmarshal(ros("Action=ListStacks&StackName.1=creating"), &listed))
	require.Len(t, listed.Stacks, 1)
	of, template := "&StackId="+listed.Stacks[0].StackID, fmt.Sprintf(siteTemplate, 4, 80)
	update := "Action=UpdateStack" + of + "&TemplateBody="

	assert.Contains(t, string(ros(update+url.QueryEscape(template))), "Update the completely same stack")

	ros(update + url.QueryEscape(template+"Outputs: {Names: {Value: !Sub '${Vpc.VpcName} ${Switch.VSwitchName}'}}"))
	c.advance(time.Minute)
	assert.Contains(t, string(ros("Action=GetStack"+of)), `"OutputValue":"Vpc Switch"`)
}
