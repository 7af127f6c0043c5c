package browser_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAResourcesPageHasEveryRequestThatChangedItAndNoOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	web := w.instance("web", w.subnet("app", w.network("backend"), "10.0.1.0/24"))
	data := w.volume("data", 10, web)
	w.make(volumes, data, `, "size_gb": 1`) // which only names it
	w.Cloud.Get(volumes + "/" + data)
	w.Cloud.Do(http.MethodDelete, volumes+"/"+data, "").Is(http.StatusConflict)
	w.Cloud.Do(http.MethodDelete, "/compute/instances/"+web, "").Is(http.StatusAccepted)

	b := w.open(t, "resource?id="+data)
	b.shows(requests, "deleteInstance", "attachVolume", "createVolume")
	b.follow("#all-requests")
	b.shows(requests, "deleteInstance", "deleteVolume", "getVolume", "attachVolume", "createVolume")
}

func TestWhatAVendorsAPIMadeLeadsToItsRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	sendMail(t, w.Sandbox, "Hello", "Hello")
	b := open(t, w.url, "/docs?api=grem&sandbox="+w.ID)
	b.try("expressValuation")
	b.execute(w.Sandbox)
	b.visit("/docs?api=ros&sandbox=" + w.ID)
	b.try("CreateStack")
	b.paste(`[data-property-name="TemplateBody"] textarea`, `{"ROSTemplateFormatVersion": "2015-09-01", "Resources": {
		"Vpc": {"Type": "ALIYUN::ECS::VPC", "Properties": {"CidrBlock": "10.0.0.0/16"}},
		"Group": {"Type": "ALIYUN::ECS::SecurityGroup", "Properties": {"VpcId": {"Ref": "Vpc"}}}}}`)
	b.execute(w.Sandbox)

	for resourceType, request := range map[string]string{
		"email_send": "sendEmail", "charge": "expressValuation", "network": "CreateStack", "security_group": "CreateStack",
	} {
		b.visit("/console/" + w.ID + "/state?type=" + resourceType)
		require.NotEmpty(t, b.texts("td.id a"), "%s in %s", resourceType, b.texts("#index"))
		b.follow("td.id a")
		b.shows(requests, request)
	}
}
