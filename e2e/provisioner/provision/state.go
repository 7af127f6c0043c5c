package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
)

// The state is what a run leaves for the next one.
type state struct {
	path  string
	steps map[string]*progress
}

// A progress says how far one step has come.
type progress struct {
	// Key is the step's idempotency key. It is saved before it is sent, so that the next run can send it again.
	Key string `json:"key,omitempty"`
	// ID is the resource that the step made or changed.
	ID string `json:"id,omitempty"`
	// Failed says that the step's operation failed. After a create, ID then names a resource to delete.
	Failed bool `json:"failed,omitempty"`
	// Sent is a channel's count of messages before the step sent its own.
	Sent *int `json:"sent,omitempty"`
	Done bool `json:"done,omitempty"`
}

func loadState(path string) (*state, error) {
	s := &state{path: path, steps: map[string]*progress{}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return nil, err
	}
	return s, json.Unmarshal(text, &s.steps)
}

// of returns the progress of a step, which the caller may change.
func (s *state) of(step string) *progress {
	if s.steps[step] == nil {
		s.steps[step] = &progress{}
	}
	return s.steps[step]
}

// save replaces the file in one move, so that a kill never leaves half of it.
func (s *state) save() error {
	text, err := json.Marshal(s.steps)
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.path+".new", text, 0o600); err != nil {
		return err
	}
	return os.Rename(s.path+".new", s.path)
}
