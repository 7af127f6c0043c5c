package stored_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

var stacksName = flag.String("write-stacks", "", "write testdata/`NAME`.db and NAME.json, with stacks that are half way")

// siteTemplate has a chain of three resources. The two numbers choose its range and its open port.
const siteTemplate = `
ROSTemplateFormatVersion: 2015-09-01
Resources:
  Vpc: {Type: 'ALIYUN::ECS::VPC'}
  Switch: {Type: 'ALIYUN::ECS::VSwitch', Properties: {VpcId: !Ref Vpc, CidrBlock: 10.%d.0.0/20}}
  Group:
    Type: ALIYUN::ECS::SecurityGroup
    Properties:
      VpcId: !Ref Vpc
      SecurityGroupIngress: [{IpProtocol: tcp, PortRange: 22/22}, {IpProtocol: tcp, PortRange: %[2]d/%[2]d}]
  Web:
    Type: ALIYUN::ECS::Instance
    Properties: {VSwitchId: !Ref Switch, SecurityGroupId: !Ref Group, ImageId: debian, InstanceType: small}
`

// TestWriteADatabaseOfHalfSettledStacks adds a pair to testdata, in which a stack is half way through each
// phase. What its server made of them afterwards is what every later version must make of them.
//
//	go test ./e2e/stored -run HalfSettled -write-stacks v2-stacks
func TestWriteADatabaseOfHalfSettledStacks(t *testing.T) {
	t.Parallel()
	stem, database := filepath.Join(t.TempDir(), "trial"), filepath.Join(t.TempDir(), "new.db")
	if *stacksName != "" {
		stem = filepath.Join("testdata", *stacksName)
		require.NoFileExists(t, stem+".db", "a stored database is never written again")
	}
	server := rig.Serve(t, "--db", database)
	sandbox := server.Sandbox(`{"frozen": true, "operation_delay_ms": 1000}`).Sandbox
	w := &writer{caller: caller{t: t, server: server, sandbox: sandbox}, hurried: true}
	w.Sandbox = sandbox
	w.halfSettle()
	for _, r := range w.reads {
		w.Exchanges = append(w.Exchanges, w.ok(r))
	}
	require.Zero(t, server.Stop(os.Interrupt))
	copyFile(t, database, stem+".db")

	w.server = rig.Serve(t, "--db", database)
	w.advance(time.Minute)
	for _, r := range w.reads {
		w.Later = append(w.Later, w.withoutIDs(w.ok(r)))
	}
	text, err := json.MarshalIndent(w.transcript, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(stem+".json", append(origin.ReplaceAll(text, []byte("http://localhost")), '\n'), 0o644))
}

func (w *writer) halfSettle() {
	change := func(action, name, template string) {
		query := url.Values{"Action": {action}, "ClientToken": {action + name}, "TemplateBody": {template}, "StackName": {name}}
		path := query.Encode()
		if action == "UpdateStack" {
			path += "&ReplacementOption=Enabled&StackId={" + name + "}"
		}
		w.write(name, request{API: "ros", Method: http.MethodGet, Path: path}, true)
	}
	change("CreateStack", "updating", fmt.Sprintf(siteTemplate, 1, 80))
	change("CreateStack", "deleting", fmt.Sprintf(siteTemplate, 2, 80))
	w.advance(time.Minute)
	change("CreateStack", "failing", fmt.Sprintf(siteTemplate, 3, 80)+
		"  Overlap: {Type: 'ALIYUN::ECS::VSwitch', DependsOn: Switch, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.3.9.0/24}}")
	w.advance(3 * time.Second)
	change("CreateStack", "creating", fmt.Sprintf(siteTemplate, 4, 80))
	change("CreateStack", "doomed", fmt.Sprintf(siteTemplate, 5, 80)+
		"  Overlap: {Type: 'ALIYUN::ECS::VSwitch', DependsOn: Switch, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/8}}")
	change("UpdateStack", "updating", fmt.Sprintf(siteTemplate, 6, 443))
	w.write("", request{API: "ros", Method: http.MethodGet, Path: "Action=DeleteStack&StackId={deleting}"}, false)
	w.advance(2500 * time.Millisecond)

	for name, status := range map[string]string{
		"creating": "CREATE", "doomed": "CREATE", "updating": "UPDATE", "deleting": "DELETE", "failing": "CREATE_ROLLBACK",
	} {
		get := request{API: "ros", Method: http.MethodGet, Path: w.fill("Action=GetStack&StackId={" + name + "}")}
		require.Contains(w.t, string(w.ok(get).Answer), `"`+status+`_IN_PROGRESS"`, name)
		w.read("ros", get.Path, "Action=ListStackResources&StackId={"+name+"}", "Action=ListStackEvents&PageSize=50&StackId={"+name+"}")
	}
	w.read("cloud", "/network/networks", "/network/subnets", "/network/security-groups", "/compute/instances", "/operations?limit=1000")
}

// withoutIDs keeps the part of an answer that is the same in every run from one database.
func (w *writer) withoutIDs(e exchange) exchange {
	type (
		standing struct{ LogicalResourceId, Status, CreateTime string } //nolint:revive // ROS's spelling
		item     struct {
			Name       string `json:"name,omitzero"`
			Kind       string `json:"kind,omitzero"`
			Status     string `json:"status"`
			Version    int    `json:"version,omitzero"`
			CreatedAt  string `json:"created_at"`
			FinishedAt string `json:"finished_at,omitzero"`
			Rules      []struct {
				Name string `json:"name"`
			} `json:"rules,omitzero"`
		}
	)
	var kept struct {
		Status            string     `json:",omitzero"`
		Resources, Events []standing `json:",omitzero"`
		Items             []item     `json:"items,omitzero"`
	}
	require.NoError(w.t, json.Unmarshal(e.Answer, &kept))
	answer, err := json.Marshal(kept)
	require.NoError(w.t, err)
	e.Answer = answer
	return e
}
