package run

import "errors"

// A ConfigFile is what a report needs of the file that filled the options. The zero value stands for none.
type ConfigFile struct {
	// Path is as the user gave it.
	Path string
	// IsFound says that the file is read without --config.
	IsFound bool
	// HasAccept says that it has the key accept.
	HasAccept bool

	// typed is what the command line said beside the file.
	typed commandLine
}

// NewConfigFile is called before the file fills the options. Flags are the method's own, which embed them.
// Overridden names the flags that win over a key of the file.
func NewConfigFile(path string, flags any, options *Options, overridden []string) ConfigFile {
	return ConfigFile{Path: path, typed: commandLineOf(flags, options, overridden)}
}

// NoCommand is the error for options that have none. The advice is for a user who has no config file.
func (o *Options) NoCommand(advice string) error {
	if o.Config.Path != "" {
		return errors.New(o.Config.Path + " has no command; add one, such as `command: npm test`, or give --config and a command after --")
	}
	return errors.New(advice + "; or write onceplane.yaml in this folder")
}
