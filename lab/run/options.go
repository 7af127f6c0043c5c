package run

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/verdict"
)

// maxJobs is the most runs that can go on at once.
const maxJobs = 256

// Options are the command to run, and the flags that every method has.
//
// A field's tags make it a flag, and put it in a report's Repeat line unless they say repeat:"-". That tag
// also says in what form a value may hold secrets. The method sets the words ${scenario} and ${ignorable}.
// A flag is a key of the config file too. The tag "config" gives the key another name, or "-" for none.
type Options struct {
	Operations []string `name:"operation" repeat:"-" placeholder:"NAME" help:"Test only these operations, such as createVolume or 'POST /orders'."`
	Occurrence int      `name:"occurrence" repeat:"-" placeholder:"N" help:"Test only the Nth request of each operation."`
	Skip       []string `name:"skip" placeholder:"NAME" help:"Leave out this ${scenario} or operation."`
	Ignore     []string `name:"ignore" placeholder:"NAME[:OPERATION]" help:"Do not fail on this ${ignorable}."`

	Env     []string `name:"env" repeat:"variable" sep:"none" placeholder:"NAME=VALUE" help:"Set a variable for the command. {url}, {token} and {project} are filled in. With --upstream or --spec, so is {api}."`
	Setup   string   `name:"setup" repeat:"script" placeholder:"COMMAND" help:"A shell command that runs before each run, with the same variables and no fault."`
	Observe string   `name:"observe" repeat:"script" placeholder:"COMMAND" help:"A shell command that prints the true state, such as a count of rows. Each run's change is compared with the clean run's."`

	Addr      string        `name:"addr" placeholder:"HOST:PORT" help:"Where the emulator, the mock or the proxy listens. The default is a free port on 127.0.0.1."`
	PublicURL string        `name:"public-url" placeholder:"URL" help:"The URL at which the command reaches --addr, if it runs in a container."`
	Timeout   time.Duration `name:"timeout" help:"The time limit of each run. The default is five times the clean run plus 60s, and 5m for the clean run."`
	Settle    time.Duration `name:"settle" placeholder:"5s" help:"How long to wait for a request that comes late, from a service or a background job."`
	TLS       bool          `name:"tls" help:"Serve HTTPS, with a temporary certificate authority."`

	CORSOrigins []string `name:"cors-origin" placeholder:"ORIGIN" help:"Origins whose web pages may call the API, if the command drives a browser. The default is loopback."`

	List     bool `name:"list" config:"-" repeat:"-" help:"Make the clean runs, print the plan and its likely time, and stop."`
	FailFast bool `name:"fail-fast" repeat:"-" help:"Stop after the first run that fails."`
	Jobs     int  `name:"jobs" repeat:"-" default:"1" help:"How many runs go in parallel. Raise it only if they share no files."`

	// API is the one to test against. If none is given, that is the emulator.
	API userapi.Description `embed:"" config:"-" repeat:"-" group:"Your own API"`
	// APIs are those of the config file, in its order. API is then not given.
	APIs []userapi.Description `kong:"-" config:"apis" repeat:"-" help:"The APIs that the application calls, by name."`
	// Service comes from the config file.
	Service ServiceOptions `kong:"-" config:"service" repeat:"-" help:"The program under test, which is started for each run."`
	Accept  []Acceptance   `kong:"-" config:"accept" help:"Findings that are known, and do not change the exit code."`

	Command []string `kong:"-" config:"command" sep:"none" help:"The command to run: a line of the shell, or a program and its arguments."`
	// Dir is where the command, --setup, --observe and the service run: the config file's folder, or else empty.
	Dir    string     `kong:"-"`
	Config ConfigFile `kong:"-" repeat:"-"`

	ignores []verdict.Ignore // from Ignore
}

// Skips reports whether --skip leaves out the scenario or operation.
func (o *Options) Skips(name string) bool {
	return slices.ContainsFunc(o.Skip, func(skipped string) bool { return o.Names(skipped, name) })
}

// Ignores reports whether --ignore excuses the rule on the operation.
func (o *Options) Ignores(rule, operation string) bool {
	return verdict.Ignores(o.ignores, rule, o.APIOf(operation), operation)
}

// Narrowed reports whether these options leave out some runs.
func (o *Options) Narrowed() bool {
	return len(o.Operations) > 0 || len(o.Skip) > 0 || o.Occurrence > 0
}

// Validate says what is wrong with the options, as far as that is known before the target has started. The
// scenarios are those that the ScenarioFlag names.
func (p *Profile) Validate(scenarios []string) error {
	o := p.Options
	switch {
	case o.Jobs < 1 || o.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case o.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	case o.Observe != "" && o.HasUpstream() && o.Jobs > 1:
		return errors.New("runs that share an upstream cannot be observed at once, so --observe needs --jobs 1")
	case o.Settle < 0:
		return errors.New("--settle cannot be negative")
	case o.Occurrence < 0:
		return errors.New("--occurrence counts from 1")
	}
	known := p.ScenarioNames()
	for _, name := range scenarios {
		if !slices.Contains(known, name) {
			return errors.New(p.ScenarioFlag + ": " + suggest.Unknown(p.ScenarioNoun, name, known))
		}
	}
	return cmp.Or(o.Service.validate(o.Jobs, o.Env), o.validateEnv())
}

// placeholder matches those that --env can have filled in.
var placeholder = regexp.MustCompile(`\{(url|token|project|api|api\.[^{}\s]*)\}`)

// validateEnv never quotes a value, which may be a secret.
func (o *Options) validateEnv() error {
	for _, variable := range o.Env {
		name, value, ok := strings.Cut(variable, "=")
		if !ok || name == "" {
			return errors.New("--env must be NAME=VALUE, such as 'API_URL={url}/api/v1'")
		}
		for _, used := range placeholder.FindAllString(value, -1) {
			if err := o.checkPlaceholder(used); err != nil {
				return fmt.Errorf("--env %s: %w", name, err)
			}
		}
	}
	return nil
}

func (o *Options) checkPlaceholder(used string) error {
	var known []string
	for _, d := range o.Descriptions() {
		known = append(known, d.Placeholder())
	}
	isEmulators := !strings.HasPrefix(used, "{api")
	switch {
	case isEmulators && o.OnlyUpstreams():
		return fmt.Errorf("%s is the emulator's; with --upstream there is only %s", used, strings.Join(known, ", "))
	case isEmulators, slices.Contains(known, used), used == userapi.SolePlaceholder && len(known) == 1:
		return nil
	case used == userapi.SolePlaceholder && known == nil:
		return errors.New(used + " needs --upstream or --spec")
	case known == nil:
		return errors.New(used + " needs an API of that name in the config file")
	}
	return fmt.Errorf("%s names no API; there is %s", used, strings.Join(known, ", "))
}

// resolveNames holds --ignore and --skip against the target's operations. If those are nil, any name may be one.
func (p *Profile) resolveNames(operations []string) (err error) {
	o := p.Options
	if operations != nil {
		operations = append(o.spellings(operations), o.serviceOperations()...)
		known := slices.Concat(p.ScenarioNames(), operations)
		for _, name := range o.Skip {
			if !slices.Contains(known, name) {
				return errors.New("--skip: " + suggest.Unknown("scenario or operation", name, known))
			}
		}
		operations = append(slices.Clip(operations), EveryOperation)
	}
	if o.ignores, err = verdict.ParseIgnores(o.Ignore, operations, p.Ignorable...); err != nil {
		return fmt.Errorf("--ignore: %w", err)
	}
	return nil
}
