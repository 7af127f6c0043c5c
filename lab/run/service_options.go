package run

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// portPlaceholder stands for the service's port in its options and in --env.
const portPlaceholder = "{port}"

// ServiceOptions describe the program under test, when the command only drives it. The zero value describes none.
type ServiceOptions struct {
	Run   string `config:"run" required:"true" help:"A line of the shell that starts the service."`
	URL   string `config:"url" help:"Where the service listens, with {port} for its port. A worker has none."`
	Ready string `config:"ready" help:"A path that answers 2xx once the service is ready. With none, the port only has to accept."`
}

// Given reports whether there is a service.
func (o ServiceOptions) Given() bool { return o.Run != "" }

// IsWorker reports whether there is a service that takes no requests.
func (o ServiceOptions) IsWorker() bool { return o.Given() && o.URL == "" }

func (o ServiceOptions) validate(jobs int) error {
	if o.URL == "" && o.Ready != "" {
		return errors.New("service.ready needs service.url")
	}
	if o.URL == "" {
		return nil
	}
	parsed, err := url.Parse(strings.ReplaceAll(o.URL, portPlaceholder, "1"))
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("service.url %q must be a URL such as http://127.0.0.1:{port}", o.URL)
	case strings.Contains(o.Ready, "://"):
		return errors.New("service.ready must be a path, such as /health")
	case jobs > 1 && !strings.Contains(o.URL, portPlaceholder):
		return errors.New("each run has a service of its own, so a fixed port in service.url needs --jobs 1; or use {port}")
	}
	return nil
}
