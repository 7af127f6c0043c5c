package config

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/probe"
	"github.com/onceplane/onceplane/lab/report"
	"github.com/onceplane/onceplane/lab/run"
)

// This file merges the file with the command line.

// rivals are switches that exclude each other. The one that is given wins over the other in the file.
var rivals = map[string]string{"quick": "thorough", "thorough": "quick"}

// Apply fills in what the command line left open. Flags points to a method's options, and options to the part that
// all methods share. Given names the flags that were typed, or set by their variables.
func (f *File) Apply(flags any, options *run.Options, reports *report.Paths, given []string) (err error) {
	typed := *options
	options.Config = run.NewConfigFile(f.path, flags, options, f.among(given))
	options.Config.IsFound = filepath.Clean(f.path) == DefaultName && len(typed.Command) == 0
	options.Config.Keys = f.among(namesOf(keysOf(reflect.TypeOf(flags).Elem())))
	if options.Dir, err = filepath.Abs(filepath.Dir(f.path)); err != nil {
		return err
	}
	if len(typed.Command) > 0 {
		given = append(slices.Clip(given), commandKey)
	}
	f.set(flags, given)
	f.set(reports, given)
	if slices.Contains(given, "env") {
		options.Env = slices.Concat(valueOf[[]string](f, "env"), typed.Env) // of two with one name, the later counts
	}
	_, isProbe := flags.(*probe.Options)
	f.dropNamesOfOtherMethod(isProbe, options, given)

	for _, flag := range given {
		f.overrule("", flag, flag == "env")
	}
	if isProbe && options.Service.URL != "" && !options.API.Given() {
		f.giveHintsToService(options)
	}
	options.APIs, err = f.apis(&options.API)
	return err
}

// among returns those of the names that the file has as keys.
func (f *File) among(names []string) []string {
	return xslices.Where(names, func(name string) bool { return f.settings[name].IsValid() })
}

func (f *File) set(pointer any, given []string) {
	target := reflect.ValueOf(pointer).Elem()
	for _, k := range keysOf(target.Type()) {
		value, inFile := f.settings[k.name]
		if inFile && !slices.Contains(given, k.flag()) && !slices.Contains(given, rivals[k.name]) {
			target.FieldByIndex(k.Index).Set(value)
		}
	}
}

// valueOf returns a copy of the list that a top key has.
func valueOf[List ~[]Item, Item any](f *File, name string) List {
	value, inFile := f.settings[name]
	if !inFile {
		return nil
	}
	list, _ := reflect.TypeAssert[List](value)
	return slices.Clone(list)
}

func profiles() (checking, probing *run.Profile) {
	return new(check.Check).Profile(), new(probe.Probe).Profile()
}

// dropNamesOfOtherMethod lets one accept, one skip and one ignore serve both check and probe.
func (f *File) dropNamesOfOtherMethod(isProbe bool, options *run.Options, given []string) {
	own, other := profiles()
	if isProbe {
		other, own = profiles()
	}
	options.Accept = slices.DeleteFunc(valueOf[[]run.Acceptance](f, "accept"), func(entry run.Acceptance) bool {
		return !slices.Contains(own.Acceptable, entry.Finding)
	})
	if !slices.Contains(given, "skip") {
		options.Skip = slices.DeleteFunc(valueOf[[]string](f, "skip"), func(name string) bool {
			return slices.Contains(other.ScenarioNames(), name) && !slices.Contains(own.ScenarioNames(), name)
		})
	}
	if !slices.Contains(given, "ignore") {
		options.Ignore = slices.DeleteFunc(valueOf[[]string](f, "ignore"), func(item string) bool {
			name, _, _ := strings.Cut(item, ":")
			return slices.Contains(other.Ignorable, name) && !slices.Contains(own.Ignorable, name)
		})
	}
}
