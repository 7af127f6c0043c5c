package rig

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/onceplane/onceplane/handlers/admin"
)

// Admin returns the contract of the admin API.
var Admin = sync.OnceValue(func() *Contract { return MustLoad([]byte(admin.Spec())) })

// Admin is a client of the admin API, whose paths are relative to /_onceplane/sandboxes.
func (s *Server) Admin() *Client {
	transport := &http.Transport{}
	s.t.Cleanup(transport.CloseIdleConnections)
	return Admin().Client(s.t, s.URL+"/_onceplane/sandboxes", "", transport)
}

// A Sandbox is a private cloud on a running server.
type Sandbox struct {
	admin.Sandbox
	// Cloud calls the cloud API with a new connection each time, so that Go's transport resends nothing.
	Cloud *Client
	// Admin's paths are relative to the sandbox's own.
	Admin *Client
}

// Sandbox makes a sandbox with settings in JSON, which may be empty.
func (s *Server) Sandbox(settings string) *Sandbox {
	s.t.Helper()
	a := s.Admin()
	made := As[admin.Sandbox](a.Post("", settings).Is(http.StatusCreated))
	a.Base += "/" + made.ID
	if s.isShared {
		deleteAtEnd(s.t, a.Base)
	}
	cloud := NewClient(s.t, s.URL, made.ProjectID, made.Token)
	cloud.HTTP.Transport = Cloud().Checking(s.t, &http.Transport{DisableKeepAlives: true})
	return &Sandbox{Sandbox: made, Cloud: cloud, Admin: a}
}

// Arm arms a fault and returns its path. More are further members in JSON, such as `"times": 2`.
func (s *Sandbox) Arm(operation, kind string, more ...string) string {
	s.Admin.T.Helper()
	members := append([]string{`"operation": ` + strconv.Quote(operation), `"kind": ` + strconv.Quote(kind)}, more...)
	armed := s.Admin.Post("/faults", "{"+strings.Join(members, ", ")+"}").Is(http.StatusCreated)
	return "/faults/" + As[admin.Fault](armed).ID
}

// Release lets go the requests that a fault holds, and returns when they have run.
func (s *Sandbox) Release(fault string) admin.Fault {
	s.Admin.T.Helper()
	return As[admin.Fault](s.Admin.Post(fault+"/release", "").Is(http.StatusOK))
}

// Advance moves the clock.
func (s *Sandbox) Advance(by time.Duration) {
	s.Admin.T.Helper()
	s.Admin.Post("/clock/advance", `{"seconds": `+strconv.FormatFloat(by.Seconds(), 'f', -1, 64)+`}`).Is(http.StatusOK)
}

// Journal is the first 1,000 entries.
func (s *Sandbox) Journal() []admin.Entry {
	s.Admin.T.Helper()
	return Read[admin.EntryList](s.Admin, "/journal?limit=1000").Items
}

// Verdict is the verdict as it stands.
func (s *Sandbox) Verdict() admin.Verdict {
	s.Admin.T.Helper()
	return Read[admin.Verdict](s.Admin, "/verdict")
}

// Errors are the rules of the verdict's errors.
func (s *Sandbox) Errors() (rules []string) {
	s.Admin.T.Helper()
	for _, finding := range s.Verdict().Findings {
		if finding.Severity == "error" {
			rules = append(rules, finding.Rule)
		}
	}
	return rules
}

// Rules lists the rules of all the verdict's findings, each once.
func (s *Sandbox) Rules() (rules []string) {
	for _, f := range s.Verdict().Findings {
		if !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

// Contract is the contract report as it stands.
func (s *Sandbox) Contract() admin.Contract {
	s.Admin.T.Helper()
	return Read[admin.Contract](s.Admin, "/contract")
}

// Violations are the contract report's, each as "rule on operation: message".
func (s *Sandbox) Violations() (all []string) {
	s.Admin.T.Helper()
	for _, v := range s.Contract().Violations {
		all = append(all, v.Subject()+": "+v.Message)
	}
	return all
}

// Export returns the sandbox's saved state.
func (s *Sandbox) Export() string {
	s.Admin.T.Helper()
	return string(s.Admin.Get("/state").Is(http.StatusOK).Body)
}

// Import loads a state that must be accepted.
func (s *Sandbox) Import(state string) {
	s.Admin.T.Helper()
	s.Admin.Do(http.MethodPut, "/state", state).Is(http.StatusOK)
}
