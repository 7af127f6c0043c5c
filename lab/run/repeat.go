package run

import (
	"strconv"
	"strings"
)

// Repeat returns the arguments that do just the given run again, quoted for a shell. Each is a flag with its value,
// and the last is the command. They leave out what a config file says. In place of each secret they have one of the
// variables, which the user has to set.
func (r *Report) Repeat(run *Run) (arguments, variables []string) {
	config := r.Method.Options.Config
	typed := config.typed
	switch {
	case config.Path == "":
		typed = commandLineOf(r.Method.Flags, r.Method.Options, nil)
	case !config.IsFound:
		arguments = append(arguments, r.quote(flag{name: "--config", value: config.Path}))
	}
	for _, f := range typed.apiFlags {
		arguments = append(arguments, r.quote(f))
	}
	arguments = append(arguments, r.Select(run)...)
	if config.Has("shard") {
		arguments = append(arguments, "--shard 1/1") // a plan of one run is split in another way
	}
	for _, f := range typed.otherFlags {
		arguments = append(arguments, r.quote(f))
	}
	if len(typed.command) > 0 {
		arguments = append(arguments, "-- "+r.secrets.QuoteCommand(typed.command))
	}

	for _, variable := range r.secrets.VariablesIn(strings.Join(arguments, " ")) {
		variables = append(variables, variable.Name)
	}
	return arguments, variables
}

// Select returns those arguments of [Report.Repeat] that pick the run. They have nothing of the command line.
func (r *Report) Select(run *Run) (arguments []string) {
	if run.Operation != EveryOperation {
		arguments = append(arguments, r.quote(flag{name: "--operation", value: EscapeCommas(run.Operation)}))
	}
	arguments = append(arguments, r.Method.ScenarioFlag+" "+run.Scenario.Name)
	if run.Among > 1 {
		arguments = append(arguments, "--occurrence "+strconv.Itoa(run.Occurrence))
	}
	return arguments
}

func (r *Report) quote(f flag) string {
	switch {
	case f.value == "":
		return f.name
	case f.form == variableForm:
		return f.name + " " + r.secrets.QuoteVariable(f.value)
	case f.form == headerForm:
		return f.name + " " + r.secrets.QuoteHeader("OTHER_", f.value)
	}
	return f.name + " " + r.secrets.Quote(f.value)
}
