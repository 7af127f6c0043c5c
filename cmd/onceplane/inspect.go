package main

import (
	"os"

	"github.com/onceplane/onceplane/lab/openapi/inspect"
	"github.com/onceplane/onceplane/lab/userapi"
)

type inspectCommand struct {
	File      string   `arg:"" predictor:"file" help:"A Swagger 2.0 or OpenAPI 3 document, in JSON or YAML."`
	JSON      bool     `name:"json" env:"-" help:"Print JSON."`
	Operation []string `env:"-" sep:"none" placeholder:"NAME" help:"Show in detail how these operations were understood. * is a wildcard."`

	Corrections userapi.Corrections `embed:""`
}

func (*inspectCommand) Help() string { return "Exits 0, or 2 if the file is not a spec." }

func (c *inspectCommand) Run() error {
	spec, err := c.Corrections.LoadSpec(c.File)
	switch {
	case err != nil:
	case c.JSON:
		err = inspect.JSON(os.Stdout, spec)
	case len(c.Operation) > 0:
		err = inspect.Details(os.Stdout, spec, c.Operation)
	default:
		err = inspect.Overview(os.Stdout, spec)
	}
	return trouble(err)
}
