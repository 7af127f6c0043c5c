package onceplanetest

import (
	"context"

	"github.com/onceplane/onceplane/resources/sandbox"
)

// StateFile starts the cloud from a file that `onceplane state export` or [Cloud.Export] has made. The other
// options win over the file's settings.
func StateFile(path string) Option {
	return Option{state: func(m *sandbox.Manager) (*sandbox.State, error) { return m.ParseStateFile(path) }}
}

// State is [StateFile] for a state that is in memory, as from go:embed or from another cloud's [Cloud.Export].
func State(state []byte) Option {
	return Option{
		state: func(m *sandbox.Manager) (*sandbox.State, error) { return m.ParseState(context.Background(), state) },
	}
}

// Export returns the cloud's resources, running operations, settings and clock as one JSON document.
func (c *Cloud) Export() []byte {
	c.t.Helper()
	state, err := c.current().Export()
	c.must(err)
	return state
}

// Import replaces all that the cloud holds with a saved state, and empties its faults and its journal.
// Its URL and its credentials stay.
func (c *Cloud) Import(state []byte) {
	c.t.Helper()
	c.must(c.current().Import(context.Background(), state))
}

// current reads the sandbox's row again, since a reading from before an import is refused.
func (c *Cloud) current() *sandbox.Sandbox {
	c.t.Helper()
	sandbox, err := c.sandboxes.Get(c.sandbox.ID)
	c.must(err)
	return sandbox
}
