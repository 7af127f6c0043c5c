package main

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/onceplane/onceplane/lab/config"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/userapi"
)

// fill gives a method's options the command, and what the config file says. Flags points to those options, and
// options to their shared part.
func (f *runFlags) fill(parsed *kong.Context, flags any, options *run.Options) (err error) {
	options.Command = f.command()
	path := f.Config
	if path == "" && len(options.Command) == 0 {
		path = config.DefaultName
	}
	if path == "" {
		return nil
	}
	f.file, err = config.Read(path)
	if errors.Is(err, fs.ErrNotExist) && f.Config == "" {
		return nil // the method says what is missing
	}
	if err != nil {
		return err
	}
	return f.file.Apply(flags, options, &f.Reports, givenFlags(parsed))
}

// givenFlags names those that were typed, or set by their variables.
func givenFlags(parsed *kong.Context) (names []string) {
	for _, step := range parsed.Path {
		if step.Flag != nil {
			names = append(names, step.Flag.Name)
		}
	}
	for _, flag := range parsed.Flags() {
		if slices.ContainsFunc(flag.Envs, isSet) {
			names = append(names, flag.Name)
		}
	}
	return names
}

// readAPIs returns the APIs of the config file at the path, as the flags correct them. With no path there are none.
func readAPIs(path string, flags *userapi.Description) (*config.File, []userapi.Description, error) {
	if path == "" {
		return nil, nil, nil
	}
	file, err := config.Read(path)
	if err != nil {
		return nil, nil, err
	}
	apis, err := file.OnlyAPIs(flags)
	return file, apis, err
}
