package ros_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/wire"
)

func TestTheContractReportKnowsActionsAndTheirParameters(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	a.send(a.v1(http.MethodGet, "CreateStack", params{
		"StackName": "web", "TemplateBody": empty, "ClientToken": "one", "Tags.1.Key": "team", "Tags.1.Value": "db", "RamRoleName": "builder",
	})).ok()
	a.call("CreateStack", params{"StackName": "web", "TemplateBody": empty, "TemplateURL": "oss://a/b"})
	assert.Empty(t, a.Violations(), "what the real ROS accepts is no violation")

	a.call("ListStacks", params{"PageSiz": "5"}).ok()
	a.call("ListStack", nil)
	a.call("GetStack", nil)
	assert.Equal(t, []string{
		`unknown-parameter on ListStacks: There is no parameter "PageSiz"; did you mean PageSize?`,
		`unknown-route: There is no action "ListStack"; did you mean ListStacks or GetStack or ListStackEvents?`,
		`invalid-request on GetStack: The parameter StackId is required.`,
	}, a.Violations())
	assert.Equal(t, 7, a.Contract().Operations)

	a.Arm("ListStacks", "new_fields")
	assert.Contains(t, a.call("ListStacks", nil).ok().body, wire.NewMember)
}
