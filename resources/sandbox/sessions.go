package lab

import "time"

// StartSession remembers a session of the console until a real time. Every replica finds it, and no reset removes it.
func (l *Lab) StartSession(id []byte, until time.Time) error {
	return l.cloud.DB.Store.SetSession(id, until)
}

// HasSession reports whether a session has been started, and has neither been ended nor run out.
func (l *Lab) HasSession(id []byte) (bool, error) { return l.cloud.DB.Store.HasSession(id) }

// EndSession forgets a session, if there is one.
func (l *Lab) EndSession(id []byte) error { return l.cloud.DB.Store.SetSession(id, time.Time{}) }
