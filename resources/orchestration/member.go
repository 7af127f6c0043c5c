package orchestration

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// A Member is a resource of the sandbox that a stack has made, or tried to. While one replaces another,
// both have the same name.
type Member struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// PhysicalID is its id in the cloud API, and empty if its create was refused.
	PhysicalID string    `json:"physical_id"`
	Status     string    `json:"status"`
	Reason     string    `json:"reason"`
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`

	// Properties are those that it was last told to have, with their functions evaluated.
	Properties jsontext.Value `json:"properties"`
	// Attributes are nil until its create has completed.
	Attributes map[string]string `json:"attributes,omitzero"`
	// Needs are the physical ids of the members that must outlive it.
	Needs []string `json:"needs,omitzero"`
	// Wanted says that it stands for the resource of its name in the stack's present phase.
	Wanted bool  `json:"wanted,omitzero"`
	Phase  phase `json:"phase"`
	// Operation is the one of the cloud API that it waits for.
	Operation string `json:"operation,omitzero"`
}

// provide gives a resource of the goal its member: one that is right already, one that can be changed in
// place, or a new one.
func (s *Stack) provide(tx *core.Tx, r *template.Resource) error {
	properties, err := s.evaluate(tx, r.Path(), r.Properties)
	if err != nil {
		s.Progress.Failure = err.Error()
		return nil
	}
	tx.AddCost(store.Cost(len(properties)) / 50) // reading them is about a query for each rule of a group
	var needs []string
	for _, name := range r.Needs {
		needs = append(needs, s.wanted(name).PhysicalID)
	}

	m, obstacle := s.candidate(r, properties)
	switch {
	case m == nil || obstacle != "" && s.Progress.Replace:
		m = &Member{Name: r.Name, Type: r.Type, CreatedAt: tx.Now, Phase: creating}
		s.Members = append(s.Members, m)
	case obstacle != "":
		m.Phase = updating
		return s.enterMember(tx, m, failed,
			obstacle+" cannot be changed in place. Set ReplacementOption to Enabled to have the resource made anew.")
	case complete.is(m.Status) && slices.Equal(m.Properties, properties):
		m.Wanted = true
		m.Needs = needs
		p, err := types[m.Type].read(m.Name, m.Properties)
		if err == nil {
			maps.Copy(m.Attributes, p.attributes(m.PhysicalID)) // a member of format 1 has fewer
		}
		return err
	default:
		m.Phase = updating
	}
	m.Wanted = true
	m.Needs = needs
	m.Properties = properties
	if err := s.enterMember(tx, m, inProgress, ""); err != nil {
		return err
	}
	return s.drive(tx, m, m.converge)
}

// candidate returns a made member of the resource's name, if there is one, and what keeps it from being
// changed in place. One that nothing keeps is preferred, which is how a rollback finds what was replaced.
func (s *Stack) candidate(r *template.Resource, properties jsontext.Value) (found *Member, obstacle string) {
	for _, m := range s.Members {
		if m.Name != r.Name || m.Attributes == nil {
			continue
		}
		found = m
		obstacle = "Type"
		if m.Type == r.Type {
			obstacle = types[r.Type].fixedChange(m.Properties, properties)
		}
		if obstacle == "" {
			break
		}
	}
	return found, obstacle
}

func (s *Stack) remove(tx *core.Tx, m *Member) error {
	m.Phase = deleting
	if err := s.enterMember(tx, m, inProgress, ""); err != nil {
		return err
	}
	return s.drive(tx, m, m.startDelete)
}

// follow goes on with a member whose operation has ended. That is nil if it ended too long ago to be kept.
func (s *Stack) follow(tx *core.Tx, m *Member, op *api.Operation) error {
	return s.drive(tx, m, func(tx *core.Tx) (*api.Operation, error) {
		switch {
		case op != nil && op.Error != nil:
			return nil, fmt.Errorf("%s failed: %s", op.Kind, op.Error.Message)
		case m.Phase != deleting:
			return m.converge(tx)
		case op == nil:
			return m.startDelete(tx)
		}
		return nil, nil
	})
}

// drive calls the cloud's rules in a substep. The member then waits for the operation that they return, or is
// complete without one, or has failed.
func (s *Stack) drive(tx *core.Tx, m *Member, callRules func(*core.Tx) (*api.Operation, error)) error {
	var op *api.Operation
	err := tx.Substep(func(tx *core.Tx) (err error) {
		op, err = callRules(tx)
		return err
	})
	m.Operation = ""
	switch {
	case errors.Is(err, refusal.ErrStorage):
		return err
	case err != nil:
		return s.enterMember(tx, m, failed, err.Error())
	case op != nil:
		m.Operation = op.ID
		m.PhysicalID = cmp.Or(m.PhysicalID, op.ResourceID)
		return nil
	case m.Phase == deleting:
		s.Members = slices.DeleteFunc(s.Members, func(other *Member) bool { return other == m })
	}
	return s.enterMember(tx, m, complete, "")
}

// converge starts the next operation that the member's properties call for. If none does, it reads the
// member's attributes.
func (m *Member) converge(tx *core.Tx) (*api.Operation, error) {
	if err := tx.CheckRoom(); err != nil {
		return nil, err
	}
	p, err := types[m.Type].read(m.Name, m.Properties)
	if err != nil {
		return nil, err
	}
	if m.PhysicalID == "" {
		return p.create(tx)
	}
	if op, err := p.adjust(tx, m.PhysicalID); op != nil || err != nil {
		return op, err
	}
	attributes := p.attributes(m.PhysicalID)
	observe := types[m.Type].observe
	if observe != nil {
		observed, err := observe(tx, m.PhysicalID)
		if err != nil {
			return nil, err
		}
		maps.Copy(attributes, observed)
	}
	m.Attributes = attributes
	return nil, nil
}

// startDelete starts the member's deletion, unless it never existed or someone has deleted it already.
func (m *Member) startDelete(tx *core.Tx) (*api.Operation, error) {
	op, err := types[m.Type].remove(tx, m.PhysicalID)
	if refusal.NotFound.Matches(err) {
		return nil, nil
	}
	return op, err
}

func (s *Stack) enterMember(tx *core.Tx, m *Member, to state, reason string) error {
	m.Status = m.Phase.status(to)
	m.Reason = reason
	m.UpdatedAt = tx.Now
	if to == failed {
		s.Progress.failf("The resource %s is %s: %s", m.Name, m.Status, reason)
	}
	if errors.Is(tx.CheckRoom(), refusal.ErrFull) {
		return nil // otherwise a rollback would take more memory than it frees
	}
	return s.addEvent(tx, Event{
		Resource: api.Resource{Name: m.Name, Status: m.Status}, Type: m.Type, PhysicalID: m.PhysicalID, Reason: reason,
	})
}
