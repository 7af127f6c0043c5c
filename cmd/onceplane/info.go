package main

import (
	"fmt"
	"runtime/debug"

	"github.com/onceplane/onceplane"
)

type specCommand struct{}

func (specCommand) Run() error {
	_, err := fmt.Print(onceplane.Spec())
	return err
}

type versionCommand struct{}

func (versionCommand) Run() error {
	version := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		version = build.Main.Version
	}
	_, err := fmt.Println("onceplane", version)
	return err
}
