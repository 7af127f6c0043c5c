package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/onceplane/onceplane/internal/bom"
	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

// MaxState is the limit on a saved state, in bytes.
const MaxState = 64 << 20

// largeState is the size from which a check of a state costs more than a collection of its garbage.
const largeState = MaxState / 4

// A State is what a sandbox holds, with its clock and settings, and has passed every check. It never changes, so
// it can fill any number of this manager's sandboxes.
type State struct {
	setup    db.Sandbox
	contents *core.Contents
}

// SetSchemas says how the resources of a saved state are held against their schemas. It must be called before the
// manager is in use.
func (m *Manager) SetSchemas(schemas core.Schemas) { m.schemas = schemas }

// state returns the sandbox as it is now.
func (s *Sandbox) state() (*State, error) {
	return Read(s, func(tx *core.Tx) (*State, error) {
		contents, err := tx.Contents(MaxState)
		return &State{*tx.Sandbox, contents}, err
	})
}

// Export returns the sandbox as one JSON document, which [Sandbox.Import] takes.
func (s *Sandbox) Export() ([]byte, error) {
	state, err := s.state()
	if err != nil {
		return nil, err
	}
	saved, err := s.Manager.cloud.State(state.contents)
	if err != nil {
		return nil, err
	}
	if err := s.Manager.Mocks().DropSecrets(saved.Resources[objects.Kind.Type]); err != nil {
		return nil, err
	}
	text, err := encodeState(&state.setup, saved)
	if len(text) > MaxState {
		return nil, refusal.QuotaExceeded.Errorf(
			"The sandbox's state would be over the limit of 64 MiB. Delete some resources first.")
	}
	return text, err
}

// Import replaces all that the sandbox holds with a document from [Sandbox.Export], or changes nothing.
func (s *Sandbox) Import(ctx context.Context, text []byte) error {
	state, err := s.Manager.ParseState(ctx, text)
	if err != nil {
		return err
	}
	return s.load(context.WithoutCancel(ctx), state)
}

// ParseState checks a document, which may have been edited by hand. Its refusal names the place and the line.
func (m *Manager) ParseState(ctx context.Context, text []byte) (_ *State, err error) {
	if len(text) > MaxState {
		return nil, errStateTooLarge
	}
	// A check takes several times the document's size in memory.
	m.parsing.Lock()
	defer m.parsing.Unlock()
	var state State
	file, err := decodeState(text)
	if len(text) > largeState {
		// Otherwise the heap may grow to twice what those copies take, and the next import starts from there.
		runtime.GC()
		defer runtime.GC()
	}
	if err == nil {
		state.setup, err = m.setup(file)
	}
	if err == nil {
		state.contents, err = m.cloud.CheckState(ctx, file.State, &state.setup, m.schemasFor(file))
	}
	if err != nil {
		return nil, withLines(err, bom.Decode(text))
	}
	return &state, nil
}

var errStateTooLarge = refusal.PayloadTooLarge.Errorf("The state is over the limit of 64 MiB.")

// ReadState reads a saved state, but no more of it than the limit.
func ReadState(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, MaxState+1))
	if len(text) > MaxState {
		return nil, errStateTooLarge
	}
	return text, err
}

// ReadStateFile is [ReadState] for a file.
func ReadStateFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadState(file)
}

// ParseStateFile is [Manager.ParseState] for a file.
func (m *Manager) ParseStateFile(path string) (*State, error) {
	text, err := ReadStateFile(path)
	if err != nil {
		return nil, err
	}
	state, err := m.ParseState(context.Background(), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// load is a [Sandbox.Reset] that leaves the state's resources, operations, clock and settings. It is one transaction.
func (s *Sandbox) load(ctx context.Context, state *State) error {
	if err := s.write(func(tx *db.Tx) error { return s.fill(tx, state) }); err != nil {
		return err
	}
	return s.forget(ctx)
}

// LoadIfEmpty gives the sandbox a state, unless it has a resource.
func (s *Sandbox) LoadIfEmpty(state *State) (loaded bool, err error) {
	err = s.write(func(tx *db.Tx) error {
		count, err := tx.Store.CountResources(store.ResourceQuery{Window: store.Window{Limit: 1}})
		loaded = count == 0
		if !loaded || err != nil {
			return err
		}
		return s.fill(tx, state)
	})
	return loaded, err
}

func (s *Sandbox) fill(tx *db.Tx, state *State) error {
	if err := tx.Replace(&state.setup); err != nil {
		return err
	}
	return errors.Join(s.Manager.cloud.Fill(tx, state.contents), tx.CheckRoom())
}

// with returns the state under those of the settings that are given.
func (state State) with(settings Settings) *State {
	row := &state.setup
	if settings.OperationDelay != nil {
		row.OperationDelay = *settings.OperationDelay
		row.ServerDelay = false
	}
	if settings.Limits.Quotas != nil {
		row.Limits.Quotas = settings.Limits.Quotas
	}
	limits := withBurst(settings.Limits)
	if limits.PerSecond > 0 {
		row.Limits.PerSecond = limits.PerSecond
		row.Limits.Burst = limits.Burst
	}
	if settings.Frozen && !row.Frozen { // it stops at the time that it shows
		row.Advanced = max(0, row.Now().Sub(row.ClockStart))
		row.Frozen = true
	}
	if settings.Running && row.Frozen { // it must not go back, even if it was set to the future by hand
		row.Advanced = max(row.Advanced, time.Until(row.Now()).Truncate(time.Microsecond))
		row.Frozen = false
	}
	return &state
}

// Settled returns a state as it will be once its operations have ended, with a clock that runs and no operation delay.
func (m *Manager) Settled(ctx context.Context, state *State) (_ *State, err error) {
	s, err := m.Create(Settings{State: state, Running: true, OperationDelay: new(time.Duration)})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Delete(ctx)) }()
	for {
		wait, err := Read(s, func(tx *core.Tx) (time.Duration, error) {
			if tx.NextDue.IsZero() {
				return 0, nil
			}
			return max(time.Microsecond, tx.NextDue.Sub(tx.Now)), nil
		})
		if err != nil {
			return nil, err
		}
		if wait == 0 {
			return s.state()
		}
		if err := s.Advance(wait); err != nil {
			return nil, err
		}
	}
}

// stateCopies is how many times over a sandbox's resources are in memory while they are exported or copied.
const stateCopies = 4

// AwaitRoomForState waits until the limit on bytes in flight lets the request export or copy the sandbox.
func (s *Sandbox) AwaitRoomForState(ctx context.Context) error {
	size, err := Read(s, func(tx *core.Tx) (int64, error) { return tx.Store.ResourceBytes() })
	if err != nil {
		return err
	}
	return inflight.Take(ctx, stateCopies*size)
}
