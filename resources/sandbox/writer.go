package sandbox

import (
	"github.com/onceplane/onceplane/resources/db"
)

// severalWriters is a sandbox's Writer once two processes have written to it.
const severalWriters = "several"

// RecordWriter notes, in a write's own transaction, that this process's journal has the write. So any other
// process can tell that its journal lacks it. It costs a write only when the writer changes.
func (m *Manager) RecordWriter(tx *db.Tx) error {
	switch tx.Sandbox.Writer {
	case m.process, severalWriters:
		return nil
	case "":
		return tx.SetWriter(m.process)
	}
	return tx.SetWriter(severalWriters)
}
