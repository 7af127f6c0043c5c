package server

import (
	"fmt"

	"github.com/onceplane/onceplane/resources/db/store"
)

// loadState fills the default sandbox from the file that the settings name. A restart on a database must lose
// nothing, so a sandbox that has resources stays as it is. The file is checked in either case.
func (s *Server) loadState() error {
	if s.Config.State == "" {
		return nil
	}
	state, err := s.Sandboxes.ParseStateFile(s.Config.State)
	if err != nil {
		return fmt.Errorf("--state: %w", err)
	}
	sandbox, err := s.Sandboxes.Get(store.DefaultSandbox)
	if err != nil {
		return err
	}
	loaded, err := sandbox.LoadIfEmpty(state)
	if err != nil {
		return fmt.Errorf("--state: %w", err)
	}
	if !loaded {
		s.Config.Logger.Warn("--state was not loaded, since the default sandbox has resources; "+
			"`onceplane state import` replaces them",
			"file", s.Config.State)
	}
	return nil
}
