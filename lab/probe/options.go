package probe

import (
	"errors"
	"fmt"
	"time"

	"github.com/onceplane/onceplane/lab/run"
)

// maxRounds keeps the requests of a race within a journal.
const maxRounds = 1000

// Options are the command that sends the requests, and the flags of `onceplane probe`. See [run.Options] for the tags.
type Options struct {
	Experiments []string      `name:"experiment" repeat:"-" placeholder:"NAME" help:"Run only these experiments, such as race."`
	Thorough    bool          `name:"thorough" repeat:"-" help:"Probe every request, and not only the first of each operation."`
	Quick       bool          `name:"quick" repeat:"-" help:"Run each experiment on one operation only."`
	OtherUser   []string      `name:"other-user" repeat:"header" sep:"none" placeholder:"'HEADER: VALUE'" help:"A second user's credential, for the experiment other-user. Reports mask it."`
	Patience    time.Duration `name:"patience" default:"10s" help:"How long the server may keep refusing a key as still in use."`
	Rounds      int           `name:"rounds" default:"10" help:"How often each race is tried."`
	Webhook     bool          `name:"webhook" help:"Take the writes for webhook events. An event's id is at --key, or is the body's event_id or id."`

	run.Options `embed:"" set:"scenario=experiment" set:"ignorable=experiment when it is broken"` //nolint:staticcheck // kong takes one "set" for each variable

	Strict bool `name:"strict" help:"Fail on a warning too."`
}

func (o *Options) validate() error {
	switch {
	case !o.HasUpstream() && !o.hasService():
		return errors.New("name the server to probe, as in: onceplane probe --upstream http://127.0.0.1:3000 -- npm test; " +
			"or give onceplane.yaml a service with a url")
	case len(o.Command) == 0:
		return o.NoCommand("name a command that sends the server requests after --, as in: " +
			"onceplane probe --upstream URL -- npm test")
	case o.Rounds < 1 || o.Rounds > maxRounds:
		return fmt.Errorf("--rounds must be from 1 to %d", maxRounds)
	case o.Quick && o.Thorough:
		return errors.New("--quick and --thorough exclude each other")
	case o.Patience <= 0:
		return errors.New("--patience must be more than 0, such as 10s")
	}
	return nil
}

func (o *Options) narrowed() bool { return o.Narrowed() || len(o.Experiments) > 0 || o.Quick }
