package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
)

type envCommand struct {
	URL        string `default:"http://127.0.0.1:8470" help:"The running server."`
	New        bool   `env:"-" help:"Make a new sandbox, and print its variables. The default is the sandbox named default."`
	Format     string `env:"-" default:"shell" enum:"shell,dotenv,json" help:"Shell (for eval), dotenv or json."`
	AdminToken string `placeholder:"TOKEN" help:"The server's admin token, if it has one."`
}

func (c *envCommand) Run(ctx context.Context) error {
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
	base := strings.TrimRight(c.URL, "/")
	if !strings.Contains(base, "://") {
		base = "http://" + base
	}
	method, url := http.MethodGet, base+"/_onceplane/sandboxes/default"
	if c.New {
		method, url = http.MethodPost, base+"/_onceplane/sandboxes"
	}
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, fmt.Errorf("--url: %w", err)
	}
	if c.AdminToken != "" {
		request.Header.Set("Authorization", "Bearer "+c.AdminToken)
	}
	response, err := (&http.Client{Timeout: 10 * time.Second}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("no server answers; start one with `onceplane serve`, or give --url: %w", err)
	}
	defer response.Body.Close()

	var answer struct { // a sandbox or a problem
		Env    map[string]string `json:"env"`
		Detail string            `json:"detail"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer)
	switch {
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("%s wants its admin token; give it with --admin-token or in ONCEPLANE_ADMIN_TOKEN", base)
	case answer.Detail != "":
		return nil, fmt.Errorf("%s answered %d: %q", base, response.StatusCode, answer.Detail)
	case err != nil || len(answer.Env) == 0:
		return nil, fmt.Errorf("%s answered %d, but not as Onceplane does", base, response.StatusCode)
	}
	return answer.Env, nil
}

var (
	variableName = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
	// plainInDotenv needs no quotes, which `docker run --env-file` would take for part of the value.
	plainInDotenv = regexp.MustCompile(`^[\w:/.;=+@\[\]-]*$`)
)

func formatEnv(env map[string]string, format string) (string, error) {
	if format == "json" {
		text, err := json.MarshalIndent(env, "", "  ")
		return string(text) + "\n", err
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		switch value := env[name]; {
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
