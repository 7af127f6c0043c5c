package ros_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnUnknownStatusIsRefused(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	of := params{"StackId": a.create(empty)}
	for _, action := range []string{"ListStacks", "ListStackEvents"} {
		misspelt := a.call(action, of.with("Status.1", "CREATE_FAILED", "Status.2", "CREATE_COMPLETED"))
		assert.Contains(t, misspelt.refused(http.StatusBadRequest, "InvalidParameter"), "did you mean CREATE_COMPLETE")
		a.call(action, of.with("Status.1", "create_complete")).refused(http.StatusBadRequest, "InvalidParameter")

		neverReached := of.with("Status.1", "CHECK_COMPLETE", "Status.2", "REVIEW_IN_PROGRESS", "Status.3", "IMPORT_UPDATE_ROLLBACK_FAILED")
		assert.Zero(t, a.call(action, neverReached).ok().TotalCount)
		assert.Equal(t, 1, a.call(action, neverReached.with("Status.4", "CREATE_COMPLETE")).ok().TotalCount)
	}
	a.call("ListStacks", params{"Status.1": "INIT_COMPLETE"}).refused(http.StatusBadRequest, "InvalidParameter")
	a.call("ListStackEvents", of.with("Status.1", "INIT_COMPLETE")).ok()
}

func TestAnAsteriskInAStackNameMatchesAnyText(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for _, name := range []string{"web-1", "web_2", "Web-3", "old-web", `[a]?%\网`} {
		a.create(empty, "StackName", name)
	}
	for filters, want := range map[string][]string{
		"web*":          {"web_2", "web-1"},
		"*web*":         {"old-web", "web_2", "web-1"},
		"w*-*":          {"web-1"},
		"web_*":         {"web_2"},
		"web":           nil,
		"*3 old-web":    {"old-web", "Web-3"},
		"web?* [w]* *%": nil,
		`[a]?%\*`:       {`[a]?%\网`},
		"\x00*":         nil,
	} {
		p := params{}
		for i, filter := range strings.Fields(filters) {
			p["StackName."+string(rune('1'+i))] = filter
		}
		got := a.call("ListStacks", p).ok()

		var names []string
		for _, s := range got.Stacks {
			names = append(names, s.StackName)
		}
		assert.Equal(t, want, names, filters)
		assert.Equal(t, len(want), got.TotalCount, filters)
	}
	assert.Zero(t, a.call("ListStacks", params{"RegionId": "cn-beijing", "StackName.1": "none", "StackName.2": "*"}).ok().TotalCount)
	a.call("ListStacks", params{"StackName.1": strings.Repeat("*", 256)}).refused(http.StatusBadRequest, "InvalidParameter")
}

func TestOutputOptionLeavesOutTheOutputs(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	with, without := params{"StackId": a.create(web(t))}, params{"StackId": a.create(empty)}

	assert.NotContains(t, a.call("GetStack", with.with("OutputOption", "Disabled")).ok().body, `"Outputs"`)
	assert.NotEmpty(t, a.call("GetStack", with.with("OutputOption", "Enabled")).ok().Outputs)
	assert.Contains(t, a.call("GetStack", without).ok().body, `"Outputs":[]`)
	a.call("GetStack", with.with("OutputOption", "No")).refused(http.StatusBadRequest, "InvalidParameter")
}

func TestAParameterThatWouldChangeTheResultIsRefusedByName(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	valid := params{"StackId": a.create(empty), "StackName": "", "TemplateBody": web(t)}
	for _, c := range [][3]string{
		{"CreateStack", "ResourceGroupId", "rg-1"},
		{"CreateStack", "CreateOption", "AbandonStackOnCreationComplete"},
		{"CreateStack", "CreateOptions.2", "ManuallyPay"},
		{"CreateStack", "NotificationURLs.1", "http://127.0.0.1:9/events"},
		{"UpdateStack", "ResourceGroupId", "rg-1"},
		{"UpdateStack", "StackPolicyDuringUpdateBody", `{"Statement": []}`},
		{"UpdateStack", "StackPolicyDuringUpdateURL", "oss://ros/policy"},
		{"DeleteStack", "RetainResources.2", "disabled"},
		{"DeleteStack", "DeleteOptions.1", "Any"},
		{"GetStack", "ShowResourceProgress", "PercentageOnly"},
		{"ListStacks", "ResourceGroupId", "rg-1"},
		{"ListStacks", "Tag.1.Value", "web"},
	} {
		name, _, _ := strings.Cut(c[1], ".")
		assert.Contains(t, a.call(c[0], valid.with(c[1], c[2])).refused(http.StatusBadRequest, "NotSupported"), name+" of "+c[0])
	}
	a.expect(valid["StackId"], "CREATE_COMPLETE")
	a.create(empty, "CreateOption", "KeepStackOnCreationComplete", "DeletionProtection", "Disabled", "ResourceGroupId", "", "Parallelism", "2")
}
