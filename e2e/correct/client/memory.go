package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"
)

// A step is what the client remembers of one piece of work. With -memory=file it outlives the process.
type step struct {
	Key, Result string
	Done        bool
}

func stepsFile() string { return filepath.Join(os.Getenv("ONCEPLANE_RUN_DIR"), "steps.json") }

func (c *client) load() error {
	c.steps = map[string]step{}
	text, err := os.ReadFile(stepsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, &c.steps)
}

func (c *client) remember(name string, s step) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.steps[name] = s
	if c.memory != "file" {
		return nil
	}
	text, err := json.Marshal(c.steps)
	if err != nil {
		return err
	}
	if err := os.WriteFile(stepsFile()+".new", text, 0o600); err != nil {
		return err
	}
	return os.Rename(stepsFile()+".new", stepsFile())
}

// The work given to once returns one of these when its key is spent and nothing of it is left.
var (
	errFailed   = errors.New("the operation failed")
	errReplaced = errors.New("the orphan was deleted")
)

// once does some work under a key that it remembers, unless the work is done, and returns its result.
func (c *client) once(name string, work func(key string) (string, error)) (string, error) {
	c.mu.Lock()
	s := c.steps[name]
	c.mu.Unlock()
	for !s.Done {
		if s.Key == "" {
			s.Key = uuid.NewString()
		}
		if err := c.remember(name, s); err != nil {
			return "", err
		}
		result, err := work(s.Key)
		switch {
		case err == nil:
			s = step{Result: result, Done: true}
		case errors.Is(err, errReplaced), errors.Is(err, errFailed) && c.tryAgain:
			s = step{}
		case errors.Is(err, errFailed):
			return "", errors.Join(err, c.remember(name, step{}))
		default:
			return "", err
		}
	}
	return s.Result, c.remember(name, s)
}
