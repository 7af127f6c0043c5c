package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/onceplane/onceplane/lab/config"
)

// This file refuses a command line in which a flag would silently have no effect. It looks only at what was typed,
// since one variable serves many commands.

// A clash is a flag that has no effect beside another.
type clash struct{ command, flag, beside, why string }

var clashes = []clash{
	{"probe", "thorough", "occurrence", "only that request of each operation is probed"},
	{"inspect", "operation", "json", "the JSON has every operation"},
	{"env", "format", "json", "that is the same as --format json"},
	{"health", "addr", "url", "only the URL is asked"},
	{"health", "tls-cert", "url", "the URL says whether to use HTTPS"},
}

func checkUsage(parsed *kong.Context) error {
	typed := map[string]bool{}
	for _, step := range parsed.Path {
		flag := step.Flag
		switch {
		case flag == nil, step.Resolved:
			continue
		case typed[flag.Name] && (flag.Name == "upstream" || flag.Name == "spec"):
			return fmt.Errorf("--%s is given twice, but takes one value; list several APIs under apis in %s",
				flag.Name, config.DefaultName)
		case typed[flag.Name] && !flag.IsCumulative() && !flag.IsBool():
			return fmt.Errorf("--%s is given twice, but takes one value", flag.Name)
		case isEmptyByMistake(flag):
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", flag.Name)
		}
		typed[flag.Name] = true
	}
	for _, c := range clashes {
		if parsed.Selected().Name == c.command && typed[c.flag] && typed[c.beside] {
			return fmt.Errorf("--%s has no effect with --%s: %s", c.flag, c.beside, c.why)
		}
	}
	return nil
}

// isEmptyByMistake is true of --upstream "$URL" when URL is not set. The command would then work on something other
// than was meant. But an empty value may undo the flag's own variable.
func isEmptyByMistake(flag *kong.Flag) bool {
	picksTarget := slices.Contains([]string{"upstream", "spec", "state", "sandbox", "from", "config"}, flag.Name)
	return picksTarget && flag.Target.IsZero() && !slices.ContainsFunc(flag.Envs, isSet)
}

func isSet(variable string) bool { return os.Getenv(variable) != "" }
