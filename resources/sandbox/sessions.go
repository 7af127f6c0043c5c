package sandbox

import "time"

// StartSession remembers a session of the console until a real time. Every replica finds it, and no reset removes it.
func (m *Manager) StartSession(id []byte, until time.Time) error {
	return m.cloud.DB.Store.SetSession(id, until)
}

// HasSession reports whether a session has been started, and has neither been ended nor run out.
func (m *Manager) HasSession(id []byte) (bool, error) { return m.cloud.DB.Store.HasSession(id) }

// EndSession forgets a session, if there is one.
func (m *Manager) EndSession(id []byte) error { return m.cloud.DB.Store.SetSession(id, time.Time{}) }
