package ros_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

// shop is written as Alibaba's examples are. Only its functions say in which order its resources can be made.
const shop = `ROSTemplateFormatVersion: '2015-09-01'
Conditions: {}
Resources:
  App:
    Type: ALIYUN::ECS::Instance
    Properties:
      ImageId: centos_7
      InstanceType: small
      VSwitchId: !Sub ${Lan}
      SecurityGroupIds: !Split [' ', !Sub '${Open}']
      UserData: !Sub ['DB=${db}; echo ${!HOME}', {db: !GetAtt Db.PrivateIp}]
  Db:
    Type: ALIYUN::ECS::Instance
    Properties: {ImageId: debian, InstanceType: small, VSwitchId: !Ref Lan}
  Lan:
    Type: ALIYUN::ECS::VSwitch
    Properties:
      VpcId: !Ref Net
      VSwitchName: !Sub ${Net.VpcName}-lan
      CidrBlock: 10.7.0.0/24
      ZoneId: !Select [1, !GetAZs '']
      ZoneType: AvailabilityZone
      VpcIpv6CidrBlock: '2001:db8::/56'
  Net:
    Type: ALIYUN::ECS::VPC
    Properties:
      VpcName: !Join ['-', [!Ref 'ALIYUN::StackName', net]]
  Open:
    Type: ALIYUN::ECS::SecurityGroup
  Twin:
    Type: ALIYUN::ECS::Instance
    Properties: {ImageId: debian, InstanceType: small, VSwitchId: !Ref Lan, SecurityGroupIds: !GetAtt App.SecurityGroupIds}
Outputs:
  Account: {Value: !Ref 'ALIYUN::AccountId'}
  Tenant: {Value: !Ref 'ALIYUN::TenantId'}
  Routing: {Value: !Sub '${Net.VRouterId} ${Net.RouteTableId}'}
  Name: {Value: !GetAtt Lan.VSwitchName}
  None: {Value: !Sub '${Lan.Ipv6CidrBlock}${App.PublicIp}${App.InnerIp}'}
  Groups: {Value: !Sub '${Twin.SecurityGroupIds} ${Db.SecurityGroupIds}'}
`

func TestFunctionsAndAttributesGiveTheResourcesValues(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(shop)

	got, ids := a.expect(id, "CREATE_COMPLETE"), a.physical(id)
	assert.Equal(t, "site-net", rig.Read[api.Network](a.Cloud, networks+"/"+ids["Net"]).Name)
	app := rig.Read[api.Instance](a.Cloud, instances+"/"+ids["App"])
	assert.Equal(t, []string{"DB=10.7.0.2; echo ${HOME}", "rocky-9"}, []string{app.UserData, app.ImageID})
	assert.Equal(t, "site-net-lan", got.output("Name"))
	assert.Equal(t, "vrt-"+ids["Net"]+" vtb-"+ids["Net"], got.output("Routing"))
	assert.Equal(t, `["`+ids["Open"]+`"] []`, got.output("Groups"))
	assert.Empty(t, got.output("None"))
	assert.Regexp(t, `^[1-9]\d{15}$`, got.output("Account"))
	assert.Equal(t, got.output("Account"), got.output("Tenant"))

	other := openOn(t, a.server, "")
	assert.NotEqual(t, got.output("Account"), other.expect(other.create(shop), "CREATE_COMPLETE").output("Account"))
	assert.Equal(t, got.output("Account"), a.expect(a.create(shop), "CREATE_COMPLETE").output("Account"))
}

// An id's third part starts with its UUID version, 4. The id that stands in for it when a template is accepted has none.
func TestFunctionsThatOutgrowTheLimitLaterFailTheStack(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	large := "!Replace [{'v4': " + strings.Repeat("x", 150_000) + "}, !Sub ['v${third}', {third: !Select [2, !Split ['-', !Ref Net]]}]]"
	large = "!Base64Encode {Fn::Base64Encode: {Fn::Base64Encode: " + large + "}}" // 972,000 bytes in all
	net, user := "Net: {Type: 'ALIYUN::ECS::VPC'}", "{Type: 'ALIYUN::ECS::VPC', Properties: {Description: "+large+"}}"
	for _, template := range []string{
		resources(net, "A: "+user, "B: "+user),
		resources(net, "A: "+user) + "\nOutputs: {O: {Value: " + large + "}}",
	} {
		assert.Contains(t, a.expect(a.create(template), "CREATE_ROLLBACK_COMPLETE").StatusReason, "the limit of 1 MiB")
		assert.Zero(t, a.inCloud())
	}
}

func TestAnUpdateThatChangesNothingIsNotSupported(t *testing.T) {
	t.Parallel()
	const (
		inYAML = "ROSTemplateFormatVersion: '2015-09-01'\nParameters: {Size: {Type: Number, Default: 20}}\n" +
			"Resources: {Data: {Type: 'ALIYUN::ECS::Disk', Properties: {Size: !Ref Size, DiskName: d}}}"
		inJSON = `{"Resources": {"Data": {"Properties": {"DiskName": "d", "Size": {"Ref": "Size"}}, "Type": "ALIYUN::ECS::Disk"}},
			"Parameters": {"Size": {"Default": 20, "Type": "Number"}}, "ROSTemplateFormatVersion": "2015-09-01"}`
	)
	a := open(t, "")
	id := a.create(inYAML, "Tags.1.Key", "a", "Tags.2.Key", "b")
	before := a.history(id)

	for _, same := range []*answer{
		a.update(id, inYAML), a.update(id, inJSON), a.update(id, inYAML, size("20")...), a.update(id, inYAML, "Tags.1.Key", "b", "Tags.2.Key", "a"),
	} {
		assert.Equal(t, "Update the completely same stack "+id+" is not supported.", same.refused(http.StatusBadRequest, "NotSupported"))
	}
	assert.Empty(t, a.expect(id, "CREATE_COMPLETE").UpdateTime)
	assert.Equal(t, before, a.history(id))

	annotated := inYAML + "\nMetadata: {Owner: shop}"
	a.update(id, inYAML, "Tags.1.Key", "a").ok()
	a.update(id, annotated).ok()
	grow := append(size("30"), "ClientToken", "grow")
	a.update(id, annotated, grow...).ok()
	a.update(id, annotated, grow...).ok()
	a.update(id, annotated, "UsePreviousParameters", "true").refused(http.StatusBadRequest, "NotSupported")
}

func TestAFailedStackTakesTheSameTemplateAgain(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	a.Arm("CreateStack", "fail_operation")
	id := a.create(web(t), "DisableRollback", "true")
	a.expect(id, "CREATE_FAILED")

	a.update(id, web(t)).ok()

	a.expect(id, "UPDATE_COMPLETE")
}
