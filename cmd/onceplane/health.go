package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/loopback"
)

// healthCommand reads the variables of serve, so that in a container it finds its own server. They come before
// ONCEPLANE_URL, which is for clients.
type healthCommand struct {
	URL     string `env:"-" placeholder:"URL" help:"The server to ask. The default is the one at --addr, else $$ONCEPLANE_URL, else http://127.0.0.1:8470."`
	Addr    string `placeholder:"HOST:PORT" help:"Where the server listens, as for serve."`
	TLSCert string `name:"tls-cert" placeholder:"FILE" help:"If set, as for serve, the server at --addr speaks HTTPS."`
}

func (c *healthCommand) Run(ctx context.Context) error {
	if c.Addr == "" {
		c.URL = cmp.Or(c.URL, os.Getenv("ONCEPLANE_URL"))
		c.Addr = "127.0.0.1:8470"
	}
	client := &http.Client{Timeout: 5 * time.Second}
	base := strings.TrimRight(c.URL, "/")
	if base == "" {
		if strings.HasPrefix(c.Addr, ":") {
			c.Addr = "127.0.0.1" + c.Addr
		}
		base = loopback.Reachable("http://" + c.Addr)
		if c.TLSCert != "" {
			// The certificate is for the server's public name, and the probe sends nothing secret.
			base = "https" + strings.TrimPrefix(base, "http")
			client.Transport = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/_onceplane/health", nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("no server answers: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", base, response.Status)
	}
	_, err = fmt.Println("ok")
	return err
}
