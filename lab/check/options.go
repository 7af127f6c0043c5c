package check

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/verdict"
)

// maxJobs is the most runs that can go on at once.
const maxJobs = 256

// Options are the command to check, and the flags of `onceplane check` that shape its runs.
type Options struct {
	Command []string

	Operations []string // only these; empty means all that the clean run made
	Faults     []string // only these scenarios; empty means the usual ones
	Skip       []string // not these scenarios or operations
	Occurrence int      // only this request of each operation; 0 means the usual ones
	Quick      bool
	Thorough   bool

	Ignore   []string // RULE[:OPERATION]
	Strict   bool
	FailFast bool
	Jobs     int
	Timeout  time.Duration // 0 derives it from the clean run
	Env      []string      // NAME=value, with {url}, {token} and {project}, or {api}, filled in
	Setup    string        // a shell command that runs before each run
	State    string        // a file with the state that each run starts from

	// Upstream is the server to check against. With no URL, that is the emulator.
	Upstream proxy.Config
	// Spec describes the upstream. With no upstream, the check runs against its mock. It may be nil.
	Spec *openapi.Spec
	// Probe is nil for a check.
	Probe *Probing

	Addr, PublicURL string
	TLS             bool
	Logger          *slog.Logger // the target's

	ignores []verdict.Ignore // from Ignore
	sent    []string         // the credentials of the clean runs, which the command line may hold too
}

// Validate says what is wrong with the options, as far as that is known before the target has started.
func (o *Options) Validate() error {
	switch {
	case o.Probe != nil && o.Upstream.URL == "":
		return errors.New("name the server to probe, as in: onceplane probe --upstream http://127.0.0.1:3000 -- npm test")
	case o.Probe != nil && len(o.Command) == 0:
		return errors.New("name a command that sends the server requests after --, as in: onceplane probe --upstream URL -- npm test")
	case len(o.Command) == 0:
		return errors.New("name the command to check after --, as in: onceplane check -- ./my-client")
	case o.Jobs < 1 || o.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case o.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	case o.Occurrence < 0:
		return errors.New("--occurrence counts from 1")
	case o.State != "" && o.Upstream.URL != "":
		return errors.New("--state cannot fill an upstream; prepare that with --setup")
	case o.Quick && o.Thorough:
		return errors.New("--quick and --thorough exclude each other")
	}
	known := namesOf(o.Scenarios())
	flag, noun := o.scenarioFlag()
	for _, name := range o.Faults {
		if !slices.Contains(known, name) {
			return errors.New(flag + ": " + suggest.Unknown(noun, name, known))
		}
	}
	for _, variable := range o.Env {
		if name, _, ok := strings.Cut(variable, "="); !ok || name == "" {
			return fmt.Errorf("--env %q must be NAME=VALUE, such as 'API_URL={url}/api/v1'", variable)
		}
	}
	return nil
}

// resolveNames holds --ignore and --skip against the target's operations. If those are nil, any name may be one.
func (o *Options) resolveNames(operations []string) (err error) {
	for _, name := range o.Skip {
		if known := append(namesOf(o.Scenarios()), operations...); operations != nil && !slices.Contains(known, name) {
			return errors.New("--skip: " + suggest.Unknown("scenario or operation", name, known))
		}
	}
	if operations != nil {
		operations = append(slices.Clip(operations), EveryOperation)
	}
	ownRules := []string{string(Brittle)}
	if o.Probe != nil {
		ownRules = namesOf(o.Probe.Experiments)
	}
	if o.ignores, err = verdict.ParseIgnores(o.Ignore, operations, ownRules...); err != nil {
		return fmt.Errorf("--ignore: %w", err)
	}
	return nil
}

// Port is where each run has the user's API: the upstream, or the mock.
func (o *Options) Port() (port.Config, error) {
	cfg := port.Config{Addr: cmp.Or(o.Addr, "127.0.0.1:0"), AnyHost: o.PublicURL != "", CloseConnections: true, LongestStall: LongestStall, Logger: o.Logger}
	switch _, number, err := net.SplitHostPort(cfg.Addr); {
	case err != nil:
		return cfg, fmt.Errorf("--addr %q must be HOST:PORT, such as 127.0.0.1:8471", o.Addr)
	case number != "0" && o.Jobs > 1:
		return cfg, errors.New("with --upstream or --spec each run needs a port of its own, so a fixed port in --addr needs --jobs 1")
	}
	return cfg, nil
}

// Hosts returns the names by which the command may reach the target. The target refuses flags that are malformed.
func (o *Options) Hosts() []string {
	host, _, _ := net.SplitHostPort(o.Addr)
	if public, err := url.Parse(o.PublicURL); err == nil {
		return []string{host, public.Hostname()}
	}
	return []string{host}
}

// scenarioFlag is the flag that picks scenarios, and the subcommand's word for one.
func (o *Options) scenarioFlag() (flag, noun string) {
	if o.Probe != nil {
		return "--experiment", "experiment"
	}
	return "--fault", "scenario"
}

func (o *Options) skips(name string) bool { return slices.Contains(o.Skip, name) }

func (o *Options) narrowed() bool {
	return len(o.Operations)+len(o.Faults)+len(o.Skip) > 0 || o.Occurrence > 0 || o.Quick
}
