package sandbox

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

const maxSandboxes = 1000

// Settings are those of a new sandbox.
type Settings struct {
	// Name is unique among the sandboxes, and works wherever the id does. It may be empty.
	Name string
	// From is the id or the name of a sandbox to copy, and State is a saved state to start from. With either, the
	// settings below that are left out are the source's.
	From  string
	State *State

	// OperationDelay is the server's if it is nil.
	OperationDelay *time.Duration
	// Frozen stops the clock. Running starts a source's frozen one.
	Frozen, Running bool
	// Limits has a Burst of one second's worth if it leaves that out.
	Limits store.Limits
}

// Create makes a sandbox with credentials of its own. It is empty unless the settings give it a source.
func (m *Manager) Create(settings Settings) (_ *Sandbox, err error) {
	if err := m.check(settings); err != nil {
		return nil, err
	}
	state := settings.State
	if settings.From != "" {
		if state, err = m.stateOf(settings.From); err != nil {
			return nil, err
		}
	}
	id := uuid.NewString()
	row := &db.Sandbox{
		ID: id, Name: settings.Name, Project: uuid.NewString(), Token: core.NewToken(id),
		Frozen: settings.Frozen, OperationDelay: *cmp.Or(settings.OperationDelay, &m.defaultDelay),
		Limits: withBurst(settings.Limits),
	}
	err = m.cloud.DB.CreateSandbox(row, maxSandboxes+1) // the default one is not counted
	switch {
	case errors.Is(err, store.ErrTooManySandboxes):
		return nil, refusal.QuotaExceeded.Errorf(
			"A server holds at most 1,000 sandboxes. Delete those that are no longer in use.")
	case errors.Is(err, store.ErrNameTaken):
		return nil, refusal.AlreadyExists.Errorf("A sandbox has the name %q already. Choose another, or delete that one.",
			settings.Name)
	case err != nil:
		return nil, err
	}
	created := m.Of(row)
	if state != nil {
		err = created.write(func(tx *db.Tx) error { return created.fill(tx, state.with(settings)) })
	}
	if err == nil {
		_, err = created.Ports()
	}
	if err != nil {
		return nil, errors.Join(err, created.Delete(context.Background()))
	}
	return created, nil
}

func (m *Manager) stateOf(from string) (*State, error) {
	source, err := m.Get(from)
	if refusal.NotFound.Matches(err) {
		return nil, refusal.Invalidf("from", "there is no sandbox %q", refusal.Excerpt(from))
	}
	if err != nil {
		return nil, err
	}
	return source.state()
}

func withBurst(limits store.Limits) store.Limits {
	limits.Burst = cmp.Or(limits.Burst, int(math.Ceil(limits.PerSecond)))
	return limits
}

// sandboxName needs no quoting in a path or a shell.
var sandboxName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$`)

// check refuses settings that cannot work. Not every caller comes through the admin API's schema.
func (m *Manager) check(settings Settings) error {
	var wrong refusal.Fields
	name := settings.Name
	switch {
	case name == "":
	case !sandboxName.MatchString(name):
		wrong.Add("name",
			"must have 1 to 100 letters, digits, dots, hyphens and underscores, and start with a letter or a digit")
	case name == store.DefaultSandbox || len(name) == len(uuid.Nil.String()) && uuid.Validate(name) == nil:
		wrong.Add("name", "cannot be default or a UUID, since those are ids")
	}
	if settings.OperationDelay != nil && *settings.OperationDelay < 0 {
		wrong.Add("operation_delay_ms", "cannot be negative")
	}
	return refusal.Invalid(append(wrong, m.checkLimits(settings.Limits)...)...)
}

func (m *Manager) checkLimits(limits store.Limits) (wrong refusal.Fields) {
	inRange := limits.PerSecond >= 0.0001 && limits.PerSecond <= 1e6
	if !inRange && (limits.PerSecond != 0 || limits.Burst != 0) {
		wrong.Add("rate_limit.per_second", "must be from 0.0001 to 1,000,000")
	}
	if limits.Burst < 0 {
		wrong.Add("rate_limit.burst", "cannot be negative")
	}
	known := m.cloud.QuotaNames()
	for _, name := range slices.Sorted(maps.Keys(limits.Quotas)) {
		switch {
		case len(wrong) >= 10:
		case !slices.Contains(known, name):
			wrong.Add("quotas."+refusal.Excerpt(name), "%s", suggest.Unknown("quota", name, known))
		case limits.Quotas[name] < 0:
			wrong.Add("quotas."+name, "cannot be negative")
		}
	}
	return wrong
}
