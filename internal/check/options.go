package check

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/suggest"
)

// maxJobs is the most runs that can go on at once.
const maxJobs = 256

// Options are the command to check, and the flags of `onceplane check` that shape its runs.
type Options struct {
	Command []string

	Operations []string // only these; empty means all that the clean run made
	Faults     []string // only these scenarios; empty means the usual ones
	Quick      bool

	Ignore   []string // RULE[:OPERATION]
	Strict   bool
	FailFast bool
	Jobs     int
	Timeout  time.Duration // 0 derives it from the clean run
	Env      []string      // NAME=value, with {url}, {token} and {project} filled in

	Addr, PublicURL string
	Logger          *slog.Logger // the emulator's
}

// Validate says what is wrong with the options, as far as that is known before the emulator has started.
func (o *Options) Validate() error {
	switch {
	case len(o.Command) == 0:
		return errors.New("name the command to check after --, as in: onceplane check -- ./my-client")
	case o.Jobs < 1 || o.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case o.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	var known []string
	for _, s := range Scenarios() {
		known = append(known, s.Name)
	}
	for _, name := range o.Faults {
		if !slices.Contains(known, name) {
			return errors.New("--fault: " + suggest.Unknown("scenario", name, known))
		}
	}
	for _, variable := range o.Env {
		if name, _, ok := strings.Cut(variable, "="); !ok || name == "" {
			return fmt.Errorf("--env %q must be NAME=VALUE, such as 'API_URL={url}/api/v1'", variable)
		}
	}
	return nil
}

// Repeat returns the flags, each with its value, that make a check do just the given run again.
func (o *Options) Repeat(run *Run) [][]string {
	var flags [][]string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, []string{flag, value})
			}
		}
	}
	add("--operation", run.Operation)
	add("--fault", run.Scenario.Name)
	add("--ignore", o.Ignore...)
	add("--env", o.Env...)
	add("--addr", o.Addr)
	add("--public-url", o.PublicURL)
	if o.Timeout > 0 {
		add("--timeout", o.Timeout.String())
	}
	if o.Strict {
		flags = append(flags, []string{"--strict"})
	}
	return flags
}
