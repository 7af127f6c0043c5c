package ros

import (
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration"
)

// identified is a pointer to a struct that embeds [reply].
type identified interface{ identify(requestID string) }

type reply struct {
	RequestID string `json:"RequestId"`
}

func (r *reply) identify(requestID string) { r.RequestID = requestID }

func send(w http.ResponseWriter, c *pipeline.Call, status int, body identified) {
	body.identify(c.ID)
	w.Header().Set("Content-Type", "application/json;charset=utf-8")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, jsontext.AllowInvalidUTF8(true)) // into memory, and of types that always encode
}

// formatTime is UTC without a zone, and empty for a time that has not come.
func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02T15:04:05")
}

type stackIDReply struct {
	reply
	StackID string `json:"StackId"`
}

type stackSummary struct {
	StackID          string `json:"StackId"`
	StackName        string
	StackType        string
	RegionID         string `json:"RegionId"`
	Status           string
	StatusReason     string
	CreateTime       string
	UpdateTime       string `json:",omitzero"`
	DisableRollback  bool
	TimeoutInMinutes int
	Tags             []orchestration.Tag
}

func summarize(s *orchestration.Stack) stackSummary {
	return stackSummary{
		StackID: s.ID, StackName: s.Name, StackType: "ROS",
		RegionID: s.Region, Status: s.Status, StatusReason: s.StatusReason,
		CreateTime: formatTime(s.CreatedAt), UpdateTime: formatTime(s.ChangedAt),
		DisableRollback: s.DisableRollback, TimeoutInMinutes: s.TimeoutInMinutes, Tags: s.Tags,
	}
}

type stackReply struct {
	reply
	stackSummary
	Description         string
	TemplateDescription string
	Parameters          []parameter
	Outputs             []output `json:",omitzero"`
}

type parameter struct{ ParameterKey, ParameterValue string }

type output struct {
	OutputKey   string
	OutputValue jsontext.Value
	Description string
}

func describeStack(s *orchestration.Stack) *stackReply {
	r := &stackReply{
		stackSummary: summarize(s), Description: s.Blueprint.Description,
		TemplateDescription: s.Blueprint.Description, Outputs: []output{},
	}
	for _, a := range s.Blueprint.Arguments {
		if a.Hidden {
			a.Text = "******"
		}
		r.Parameters = append(r.Parameters, parameter{a.Name, a.Text})
	}
	for _, o := range s.Outputs {
		r.Outputs = append(r.Outputs, output{o.Name, o.Value, o.Description})
	}
	return r
}

type page struct {
	reply
	PageNumber, PageSize, TotalCount int
}

func pageOf(q core.Search, total int) page {
	return page{PageNumber: q.Page, PageSize: q.Size, TotalCount: total}
}

type stacksReply struct {
	page
	Stacks []stackSummary
}

func describeStacks(stacks []orchestration.Stack, p page) *stacksReply {
	r := &stacksReply{page: p}
	for i := range stacks {
		r.Stacks = append(r.Stacks, summarize(&stacks[i]))
	}
	return r
}

// A resourceStatus is a resource of a stack as it is, or as it was at an event.
type resourceStatus struct {
	EventID            string `json:"EventId,omitzero"`
	StackID            string `json:"StackId"`
	StackName          string
	LogicalResourceID  string `json:"LogicalResourceId"`
	PhysicalResourceID string `json:"PhysicalResourceId"`
	ResourceType       string
	Status             string
	StatusReason       string
	CreateTime         string
	UpdateTime         string `json:",omitzero"`
}

type resourcesReply struct {
	reply
	Resources []resourceStatus
}

func describeMembers(s *orchestration.Stack) *resourcesReply {
	r := &resourcesReply{}
	for _, m := range s.Members {
		r.Resources = append(r.Resources, resourceStatus{
			StackID: s.ID, StackName: s.Name, LogicalResourceID: m.Name,
			PhysicalResourceID: m.PhysicalID, ResourceType: m.Type,
			Status: m.Status, StatusReason: m.Reason,
			CreateTime: formatTime(m.CreatedAt), UpdateTime: formatTime(m.UpdatedAt),
		})
	}
	return r
}

type eventsReply struct {
	page
	Events []resourceStatus
}

func describeEvents(s *orchestration.Stack, events []orchestration.Event, p page) *eventsReply {
	r := &eventsReply{page: p}
	for _, e := range events {
		r.Events = append(r.Events, resourceStatus{
			EventID: e.ID, StackID: s.ID, StackName: s.Name, LogicalResourceID: e.Name,
			PhysicalResourceID: e.PhysicalID, ResourceType: e.Type,
			Status: e.Status, StatusReason: e.Reason, CreateTime: formatTime(e.CreatedAt),
		})
	}
	return r
}
