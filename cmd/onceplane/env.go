package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/onceplane/onceplane/cmd/onceplane/remote"
	"github.com/onceplane/onceplane/handlers/admin"
)

type envCommand struct {
	URL        string `default:"http://127.0.0.1:8470" help:"The running server."`
	New        bool   `env:"-" help:"Make a new sandbox, and print its variables. The default is the sandbox named default."`
	Name       string `env:"-" placeholder:"NAME" help:"With --new, a name that works wherever the sandbox's id does."`
	From       string `env:"-" placeholder:"ID" predictor:"sandbox" help:"With --new, the id or name of a sandbox to copy."`
	Sandbox    string `env:"-" placeholder:"ID" predictor:"sandbox" help:"The id or name of a sandbox that exists."`
	JSON       bool   `name:"json" env:"-" help:"The same as --format json."`
	Format     string `env:"-" default:"shell" enum:"shell,dotenv,json" help:"Shell (for eval), dotenv or json."`
	AdminToken string `placeholder:"TOKEN" help:"The server's admin token, if it has one."`
}

func (c *envCommand) Validate() error {
	switch {
	case !c.New && (c.Name != "" || c.From != ""):
		return errors.New("--name and --from need --new; for a sandbox that exists, give --sandbox")
	case c.New && c.Sandbox != "":
		return errors.New("--new and --sandbox exclude each other; to copy a sandbox, give --new --from")
	}
	return nil
}

func (c *envCommand) Run(ctx context.Context) error {
	if c.JSON {
		c.Format = "json"
	}
	env, err := c.fetch(ctx)
	if err != nil {
		return err
	}
	text, err := formatEnv(env, c.Format)
	if err != nil {
		return err
	}
	_, err = fmt.Print(text)
	return err
}

func (c *envCommand) fetch(ctx context.Context) (map[string]string, error) {
	server := remote.NewServer(cmp.Or(c.URL, defaultURL), c.AdminToken)
	if c.New {
		sandbox, err := server.Create(ctx, admin.Settings{Name: c.Name, From: c.From})
		return sandbox.Env, err
	}
	sandbox, err := server.Sandbox(cmp.Or(c.Sandbox, "default")).Get(ctx)
	return sandbox.Env, err
}

var (
	variableName = regexp.MustCompile(`^([A-Z][A-Z0-9_]*|(https?|no)_proxy)$`)
	// plainInDotenv needs no quotes, which `docker run --env-file` would take for part of the value.
	plainInDotenv = regexp.MustCompile(`^[\w:/.,;=+@\[\]-]*$`)
)

func formatEnv(env map[string]string, format string) (string, error) {
	if format == "json" {
		text, err := json.MarshalIndent(env, "", "  ")
		return string(text) + "\n", err
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		value := env[name]
		switch {
		case !variableName.MatchString(name):
			return "", fmt.Errorf("the server sent %q, which is no variable's name", name)
		case format == "shell":
			fmt.Fprintf(&text, "export %s=%s\n", name, shellescape.Quote(value))
		case plainInDotenv.MatchString(value):
			fmt.Fprintf(&text, "%s=%s\n", name, value)
		case strings.ContainsAny(value, "'\r\n"):
			return "", fmt.Errorf("dotenv has no portable way to write the value of %s; use --format shell or json", name)
		default:
			fmt.Fprintf(&text, "%s='%s'\n", name, value)
		}
	}
	return text.String(), nil
}
