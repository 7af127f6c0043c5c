// Package config reads onceplane.yaml, and fills the options of check and probe from it.
//
// The file's keys come from the tags that define the flags, so a new flag is a key with no code here. After adding
// one, refresh the JSON Schema with `go test ./lab/config -update`.
package config

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// DefaultName is the file that check and probe read when they are given no command.
const DefaultName = "onceplane.yaml"

const (
	wholeFile  = "the file"
	commandKey = "command"
	apisKey    = "apis"
)

// A File is a config file in which every key is known, and every value has its key's type.
type File struct {
	path     string
	settings settings
	origins  []origin
}

// Read refuses a file with a mistake, and names its line.
func Read(path string) (*File, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	text, err := io.ReadAll(io.LimitReader(opened, maxSize+1))
	if err != nil {
		return nil, err
	}
	f := &File{path: path}
	err = f.decode(text)
	if m, ok := errors.AsType[mistake](err); ok {
		return nil, f.errorAt(m.line, m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *File) decode(text []byte) error {
	if len(text) > maxSize {
		return errors.New("the file is larger than its limit of 1 MiB")
	}
	top, err := parse(text)
	if err != nil {
		return err
	}
	f.settings, err = decoder{file: f}.settings(top, wholeFile, topKeys())
	return err
}

func (f *File) errorAt(line int, err error) error {
	return fmt.Errorf("%s, line %d: %w", f.path, line, err)
}
