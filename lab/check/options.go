package check

import (
	"errors"

	"github.com/onceplane/onceplane/lab/run"
)

// Options are the command to check, and the flags of `onceplane check` that shape its runs. See [run.Options] for the tags.
type Options struct {
	Faults   []string `name:"fault" repeat:"-" placeholder:"SCENARIO" help:"Run only these scenarios, such as drop_after."`
	Thorough bool     `name:"thorough" repeat:"-" help:"Run every scenario but stale_read on every request."`
	Quick    bool     `name:"quick" repeat:"-" help:"Check only one operation of each retry class, such as those that need a key."`
	OneByOne bool     `name:"one-by-one" repeat:"-" help:"Execute the command once for each run. By default one execution tests many requests."`
	Shard    string   `name:"shard" repeat:"-" placeholder:"I/N" help:"Make only this part of the plan, such as 2/5. The parts add up to the whole."`

	run.Options `embed:"" set:"scenario=scenario" set:"ignorable=rule of the verdict, or on the outcome brittle"` //nolint:staticcheck // kong takes one "set" for each variable

	State  string `name:"state" placeholder:"FILE" predictor:"file" help:"Start every run from this saved state."`
	Strict bool   `name:"strict" help:"Also fail if the command gives up. With --upstream, also fail on what is unproven, and on an ignored Retry-After."`
}

func (o *Options) validate() error {
	switch {
	case len(o.Command) == 0:
		return o.NoCommand("name the command to check after --, as in: onceplane check -- ./my-client")
	case o.State != "" && o.OnlyUpstreams():
		return errors.New("--state cannot fill an upstream; prepare that with --setup")
	case o.Quick && o.Thorough:
		return errors.New("--quick and --thorough exclude each other")
	}
	_, err := parseShard(o.Shard)
	return err
}

func (o *Options) narrowed() bool {
	return o.Narrowed() || len(o.Faults) > 0 || o.Quick || o.Shard != ""
}
