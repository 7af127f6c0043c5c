package run

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/lab/infer"
)

// portPlaceholder stands for the service's port in its options and in --env.
const portPlaceholder = "{port}"

// ServiceOptions describe the program under test, when the command only drives it. The zero value describes none.
type ServiceOptions struct {
	Run   string `config:"run" required:"true" help:"A line of the shell that starts the service."`
	URL   string `config:"url" help:"Where the service listens, with {port} for its port. A worker has none."`
	Ready string `config:"ready" help:"A path that answers 2xx once the service is ready. With none, the port only has to accept."`
	// Hints are about the requests that come in. Only a probe sees those.
	infer.Hints `embed:""`
}

// Given reports whether there is a service.
func (o ServiceOptions) Given() bool { return o.Run != "" }

// IsWorker reports whether there is a service that takes no requests.
func (o ServiceOptions) IsWorker() bool { return o.Given() && o.URL == "" }

func (o ServiceOptions) validate(jobs int, env []string) error {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if !o.Given() && strings.Contains(value, portPlaceholder) {
			return fmt.Errorf("--env %s: {port} needs a service in the config file", name)
		}
	}
	if o.URL == "" && o.Ready != "" {
		return fmt.Errorf("service.ready %q needs service.url", o.Ready)
	}
	if o.URL == "" {
		return nil
	}
	parsed, err := url.Parse(strings.ReplaceAll(o.URL, portPlaceholder, "1"))
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("service.url %q must be a URL such as http://127.0.0.1:{port}", o.URL)
	case !loopback.Is(parsed.Host):
		return fmt.Errorf("service.url %q must be on loopback, such as http://127.0.0.1:{port}", o.URL)
	case strings.Contains(o.Ready, "://"):
		return fmt.Errorf("service.ready %q must be a path, such as /health", o.Ready)
	case jobs > 1 && !strings.Contains(o.URL, portPlaceholder):
		return fmt.Errorf("service.url %q has a fixed port, which needs --jobs 1; or put {port} in it", o.URL)
	}
	return nil
}
