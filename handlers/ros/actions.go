package ros

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/handlers/ros/rpc"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// An action is an operation of the API.
type action struct {
	journal.Operation
	// read takes the parameters before the transaction. Its runner is used only if the reader has no error.
	read func(in *rpc.Reader, region string) runner
	// unsupported are parameters and lists of ROS that could not be passed over without changing the result.
	unsupported []string
}

// A runner does an action's work.
type runner func(*core.Tx) (identified, error)

func actions(dialect *idempotency.Dialect) []*action {
	ofAChange := []string{
		"TemplateURL", "TemplateId", "TemplateScratchId", "StackPolicyBody", "StackPolicyURL", "ResourceGroupId",
	}
	return []*action{
		{
			Operation: journal.Operation{
				ID: "CreateStack", Class: journal.ClassOptional, Dialect: dialect, Creates: true, Async: true,
			},
			read: createStack,
			unsupported: slices.Concat(ofAChange,
				[]string{"DeletionProtection", "CreateOption", "CreateOptions", "NotificationURLs"}),
		},
		{
			Operation: journal.Operation{ID: "UpdateStack", Class: journal.ClassOptional, Dialect: dialect, Async: true},
			read:      updateStack,
			unsupported: slices.Concat(ofAChange,
				[]string{"DryRun", "TaintResources", "StackPolicyDuringUpdateBody", "StackPolicyDuringUpdateURL"}),
		},
		{
			Operation:   journal.Operation{ID: "DeleteStack", Class: journal.ClassReplace, Deletes: true, Async: true},
			read:        deleteStack,
			unsupported: []string{"RetainAllResources", "RetainResources", "DeleteOptions"},
		},
		{Operation: journal.Operation{ID: "GetStack", Class: journal.ClassRead}, read: getStack,
			unsupported: []string{"ShowResourceProgress"}},
		{
			Operation:   journal.Operation{ID: "ListStacks", Class: journal.ClassRead},
			read:        listStacks,
			unsupported: []string{"Tag", "StartTime", "EndTime", "ParentStackId", "ResourceGroupId"},
		},
		{Operation: journal.Operation{ID: "ListStackResources", Class: journal.ClassRead}, read: listStackResources},
		{Operation: journal.Operation{ID: "ListStackEvents", Class: journal.ClassRead}, read: listStackEvents,
			unsupported: []string{"ResourceType"}},
	}
}

// locate tells the journal what the call reads or changes, by which the verdict knows whether a client has
// looked what became of a write.
func (a *action) locate(e *journal.Entry, parameters rpc.Parameters) {
	e.Collection = parameters["RegionId"] + "/stacks"
	id := parameters["StackId"]
	if id != "" {
		e.Target = e.Collection + "/" + id
	}
}

// defaults are the values with which an unsupported parameter changes nothing.
var defaults = map[string]string{
	"DeletionProtection": "Disabled", "ShowResourceProgress": "Disabled", "DryRun": "false", "RetainAllResources": "false",
	"CreateOption": "KeepStackOnCreationComplete", "CreateOptions": "KeepStackOnCreationComplete",
}

func (a *action) refuseUnsupported(in *rpc.Reader, parameters rpc.Parameters) {
	for _, given := range slices.Sorted(maps.Keys(parameters)) {
		name, _, _ := strings.Cut(given, ".")
		value := parameters[given]
		if slices.Contains(a.unsupported, name) && value != "" && !strings.EqualFold(value, defaults[name]) {
			in.Refuse(template.NotSupported.Errorf("The parameter %s of %s is not supported.", name, a.ID))
		}
	}
	format := in.Text("Format")
	if format != "" && !strings.EqualFold(format, "JSON") {
		in.Refuse(template.NotSupported.Errorf("The Format %q is not supported. Use JSON.", refusal.Excerpt(format)))
	}
}

var regionID = regexp.MustCompile(`^[a-z0-9-]+$`)

func region(in *rpc.Reader) string {
	id := in.Required("RegionId", 64)
	if !regionID.MatchString(id) {
		in.Refuse(rpc.InvalidParameter.Errorf(
			"The RegionId %q must consist of small letters, digits and hyphens, as cn-hangzhou does.", refusal.Excerpt(id)))
	}
	return id
}

func stackID(in *rpc.Reader) string { return in.Required("StackId", 255) }

func change(in *rpc.Reader, region string) orchestration.Change {
	c := orchestration.Change{
		Region: region, Parameters: map[string]string{}, TimeoutInMinutes: in.Number("TimeoutInMinutes", 0, 1440),
	}
	for _, pair := range in.Pairs("Parameters", "ParameterKey", "ParameterValue", 200) {
		c.Parameters[pair.Key] = pair.Value
	}
	for _, pair := range in.Pairs("Tags", "Key", "Value", 20) {
		in.Limit("A tag's key", pair.Key, 128)
		in.Limit("A tag's value", pair.Value, 128)
		c.Tags = append(c.Tags, orchestration.Tag{Key: template.Text(pair.Key), Value: template.Text(pair.Value)})
	}
	text := in.Required("TemplateBody", maxBody)
	if in.Err() == nil {
		var err error
		c.Template, err = orchestration.ParseTemplate(text)
		in.Refuse(err)
	}
	return c
}

func createStack(in *rpc.Reader, region string) runner {
	creation := &orchestration.Creation{
		Name: in.Required("StackName", 255), DisableRollback: in.Switch("DisableRollback", "true", "false"),
	}
	creation.Change = change(in, region)
	return func(tx *core.Tx) (identified, error) {
		id, err := orchestration.CreateStack(tx, creation)
		return &stackIDReply{StackID: id}, err
	}
}

func updateStack(in *rpc.Reader, region string) runner {
	update := &orchestration.Update{
		ID:                    stackID(in),
		UsePreviousParameters: in.Switch("UsePreviousParameters", "true", "false"),
		Replace:               in.Switch("ReplacementOption", "Enabled", "Disabled"),
	}
	update.Change = change(in, region)
	return func(tx *core.Tx) (identified, error) {
		return &stackIDReply{StackID: update.ID}, orchestration.UpdateStack(tx, update)
	}
}

func deleteStack(in *rpc.Reader, region string) runner {
	id := stackID(in)
	return func(tx *core.Tx) (identified, error) { return &reply{}, orchestration.DeleteStack(tx, region, id) }
}

// onStack is the runner of a read of one stack.
func onStack(in *rpc.Reader, region string, read func(*core.Tx, *orchestration.Stack) (identified, error)) runner {
	id := stackID(in)
	return func(tx *core.Tx) (identified, error) {
		s, err := orchestration.GetStack(tx, region, id)
		if err != nil {
			return nil, err
		}
		return read(tx, s)
	}
}

func getStack(in *rpc.Reader, region string) runner {
	noOutputs := in.Switch("OutputOption", "Disabled", "Enabled")
	return onStack(in, region, func(_ *core.Tx, s *orchestration.Stack) (identified, error) {
		r := describeStack(s)
		if noOutputs {
			r.Outputs = nil
		}
		return r, nil
	})
}

func listStackResources(in *rpc.Reader, region string) runner {
	return onStack(in, region, func(_ *core.Tx, s *orchestration.Stack) (identified, error) {
		return describeMembers(s), nil
	})
}

// search reads a list's page, and its filters by name and status.
func search(in *rpc.Reader, names string, statuses []string) core.Search {
	return core.Search{
		Names: in.List(names, 50), Statuses: statusFilter(in, statuses),
		Page: in.Number("PageNumber", 1, 1_000_000), Size: in.Number("PageSize", 10, 50),
	}
}

func listStacks(in *rpc.Reader, region string) runner {
	q := search(in, "StackName", stackStatuses)
	q.Wildcards = true
	for _, name := range q.Names {
		in.Limit("A StackName", name, 255)
	}
	q.Parent = region
	q.IDs = in.List("StackIds", 50)
	q.Brief = true
	id := in.Text("StackId")
	if id != "" {
		q.IDs = append(q.IDs, id)
	}
	return func(tx *core.Tx) (identified, error) {
		stacks, total, err := orchestration.ListStacks(tx, q)
		return describeStacks(stacks, pageOf(q, total)), err
	}
}

func listStackEvents(in *rpc.Reader, region string) runner {
	q := search(in, "LogicalResourceId", eventStatuses)
	return onStack(in, region, func(tx *core.Tx, s *orchestration.Stack) (identified, error) {
		events, total, err := s.Events(tx, q)
		return describeEvents(s, events, pageOf(q, total)), err
	})
}
