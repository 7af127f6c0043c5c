package run

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/userapi"
)

// A ConfigFile is what a report needs of the file that filled the options. The zero value stands for none.
type ConfigFile struct {
	// Path is as the user gave it.
	Path string
	// IsFound says that the file is read without --config.
	IsFound bool
	// Keys are those of the method that it has.
	Keys []string

	// typed is what the command line said beside the file.
	typed commandLine
}

// NewConfigFile is called before the file fills the options. Flags are the method's own, which embed them.
// Overridden names the flags that win over a key of the file.
func NewConfigFile(path string, flags any, options *Options, overridden []string) ConfigFile {
	return ConfigFile{Path: path, typed: commandLineOf(flags, options, overridden)}
}

// Has reports whether the key is among the Keys.
func (f *ConfigFile) Has(key string) bool { return slices.Contains(f.Keys, key) }

// NoCommand is the error for options that have none. The advice is for a user who has no config file.
func (o *Options) NoCommand(advice string) error {
	if o.Config.Path != "" {
		return errors.New(o.Config.Path + " has no command; add one, such as `command: npm test`, or give --config and a command after --")
	}
	return errors.New(advice + "; or write onceplane.yaml in this folder")
}

var methodAndPath = regexp.MustCompile(`^[A-Z]+ /`)

// serviceOperations returns the names in skip and ignore that may be of the service's own routes. Those are meant
// for probe, and a check of the same file does not know them.
func (o *Options) serviceOperations() []string {
	if o.Service.URL == "" {
		return nil
	}
	names := slices.Clone(o.Skip)
	for _, item := range o.Ignore {
		_, operation, _ := strings.Cut(item, ":")
		names = append(names, operation)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !methodAndPath.MatchString(name) })
}

// APIHas reports whether the API of that name has a value for a flag, such as "key".
func (o *Options) APIHas(api, name string) bool {
	hasName := func(f flag) bool { return f.name == "--"+name }
	return slices.ContainsFunc(o.APIs, func(d userapi.Description) bool {
		return d.Name == api && slices.ContainsFunc(flagsOf(d, nil), hasName)
	})
}
