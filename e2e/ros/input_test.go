package ros_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTemplatesAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	const inJSON = "{\n\t\"ROSTemplateFormatVersion\": \"2015-09-01\",\n\t\"Description\": \"网站 \\u2013 a web server with a disk\"\n}\n"
	for _, clean := range []string{web(t), inJSON} {
		for _, saved := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\uFEFF\r\n" + clean + "\r\n\r\n"} {
			assert.Equal(t, "网站 – a web server with a disk", a.expect(a.create(saved), "CREATE_COMPLETE").Description)
		}
	}
	inGBK := params{"StackName": "site", "TemplateBody": "Description: \xcd\xf8\xd5\xbe"}
	assert.Contains(t, a.call("CreateStack", inGBK).refused(http.StatusBadRequest, "InvalidParameter"), `"TemplateBody" is not UTF-8`)
}

func TestABadTemplateIsRefusedByItsCauseAndMakesNothing(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for _, c := range []struct{ template, code, says string }{
		{web(t, "2015-09-01", "2010-09-09"), "InvalidTemplateVersion", "2010-09-09"},
		{web(t, "!Ref Switch", "!Ref Swich"), "InvalidTemplateReference", "did you mean Switch?"},
		{web(t, "Web.PrivateIp", "Web.Memory"), "InvalidTemplateReference", `no attribute "Memory"`},
		{web(t, "VpcName: сеть", "VpcName: !Ref Web"), "CircularDependency", "Vpc -> Web"},
		{web(t, "    Default: 20\n", ""), "UserParameterMissing", "Size"},
		{web(t, "ALIYUN::ECS::Disk", "ALIYUN::OSS::Bucket"), "NotSupported", "ALIYUN::OSS::Bucket"},
		{web(t, "!Ref Flavor", "!FindInMap [a, b, c]"), "NotSupported", "Fn::FindInMap"},
		{web(t, "Password: !Ref Password", "DiskMappings: [{Size: 20}]"), "NotSupported", "DiskMappings"},
		{web(t, "SourceCidrIp: 0.0.0.0/0", "SourceGroupId: sg-1"), "NotSupported", "SourceGroupId"},
		{web(t, "VpcName:", "VPCName:"), "InvalidParameter", "did you mean VpcName?"},
		{web(t, "      Size: !Ref Size\n", ""), "InvalidParameter", "the property Size is required"},
		{web(t, "!Ref Size", "large"), "InvalidParameter", `Resources.Data.Properties.Size, a whole number is expected, not "large"`},
		{web(t, "!Ref Size", "70000"), "InvalidParameter", "1 to 65536"},
		{web(t, "cloud_ssd", "floppy"), "InvalidParameter", "DiskCategory"},
		{web(t, "443/443", "443"), "InvalidParameter", "SecurityGroupIngress.0.PortRange"},
		{web(t, "IpProtocol: all", "Policy: drop, IpProtocol: all"), "InvalidParameter", "Policy"},
		{web(t, "сеть", strings.Repeat("я", 256)), "InvalidParameter", "255 characters"},
		{web(t, "- {Key: tier, Value: 1.10}", "tier: one"), "InvalidParameter", "Tags, a list is expected"},
		{empty + strings.Repeat(" ", 512<<10), "InvalidParameter", "512 KiB"},
		{web(t, "s3cret", strings.Repeat("x", 300<<10), "!Ref Vpc\n", "[!Ref Password, !Ref Password, !Ref Password]\n"), "InvalidParameter", "1 MiB"},
	} {
		assert.Contains(t, a.call("CreateStack", params{"StackName": "site", "TemplateBody": c.template}).refused(http.StatusBadRequest, c.code), c.says)
	}
	assert.Zero(t, a.stacks())
	assert.Zero(t, a.inCloud())
}

func TestABadParameterIsRefusedByName(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for _, c := range []struct{ name, value, code, says string }{
		{"RegionId", "", "MissingParameter", "RegionId"},
		{"StackName", "", "MissingParameter", "StackName"},
		{"TemplateBody", "", "MissingParameter", "TemplateBody"},
		{"Parameters.1.ParameterValue", "1", "MissingParameter", "Parameters.1.ParameterKey"},
		{"Parameters.1.ParameterKey", "Size", "UnknownUserParameter", "Size"},
		{"Parameters.0.ParameterKey", "Size", "InvalidParameter", "from 1 to 200"},
		{"Parameters", `[{"ParameterKey": "Size"}]`, "InvalidParameter", "Parameters.N.ParameterKey"},
		{"Tags.21.Key", "a", "InvalidParameter", "from 1 to 20"},
		{"RegionId", "CN Hangzhou", "InvalidParameter", "RegionId"},
		{"TimeoutInMinutes", "0", "InvalidParameter", "TimeoutInMinutes"},
		{"DisableRollback", "yes", "InvalidParameter", "DisableRollback"},
		{"Version", "2015-09-01", "InvalidParameter", "2019-09-10"},
		{"TemplateURL", "oss://ros/demo", "NotSupported", "TemplateURL"},
		{"DeletionProtection", "Enabled", "NotSupported", "DeletionProtection"},
		{"Format", "XML", "NotSupported", "XML"},
	} {
		assert.Contains(t, a.call("CreateStack", aStack("one").with(c.name, c.value)).refused(http.StatusBadRequest, c.code), c.says)
	}
	a.call("ListStacks", params{"PageSize": "51"}).refused(http.StatusBadRequest, "InvalidParameter")
	assert.Zero(t, a.stacks())
	a.call("CreateStack", aStack("one").with("DeletionProtection", "Disabled", "Parallelism", "2")).ok()
}

func TestARequestOfTheWrongShapeIsRefusedInROSsOwn(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	assert.Contains(t, a.call("ListStack", nil).refused(http.StatusNotFound, "InvalidAction.NotFound"), "did you mean ListStacks")
	a.call("CreateStack", aStack("one").with("TemplateBody", strings.Repeat("x", 3<<20))).refused(http.StatusRequestEntityTooLarge, "InvalidParameter")

	asJSON := a.v3("CreateStack", aStack("one"))
	asJSON.header.Set("Content-Type", "application/json")
	assert.Contains(t, a.send(asJSON).refused(http.StatusBadRequest, "InvalidParameter"), "application/x-www-form-urlencoded")

	put := a.v1(http.MethodPut, "CreateStack", aStack("one"))
	put.header.Set("x-acs-action", "CreateStack")
	a.send(put).refused(http.StatusMethodNotAllowed, "UnsupportedHTTPMethod")
	assert.Zero(t, a.stacks())
}

func TestARequestWithNoActionIsNotROSs(t *testing.T) {
	t.Parallel()
	r, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, open(t, "").server.URL+"/?sandbox=default", nil)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
	if assert.NoError(t, err) {
		defer response.Body.Close()
		assert.NotContains(t, response.Header.Get("Content-Type"), "application/json")
	}
}

func TestTheSpecListsTheActionsThatAreServed(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	served := a.call("Zzz", nil).refused(http.StatusNotFound, "InvalidAction.NotFound")

	assert.Equal(t, contract().Spec.Paths.Len(), strings.Count(served, "Stack"))
	for _, path := range contract().Spec.Paths.Map() {
		id := path.Post.OperationID
		assert.Contains(t, served, id)
		assert.Equal(t, !strings.HasPrefix(id, "Get") && !strings.HasPrefix(id, "List"), path.Post.Extensions["x-idempotency"] != nil, id)
	}
}
