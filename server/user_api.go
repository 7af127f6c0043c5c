package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strconv"

	"github.com/onceplane/onceplane/handlers/mock"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file loads the user's APIs. Each is an upstream, or else the mock of a spec.

// firstAPIPort is where the default sandbox has the first API. The others follow it.
const firstAPIPort = 8471

// loadUserAPIs reads the specs and checks the upstreams that the settings name. It opens nothing.
func (s *Server) loadUserAPIs() error {
	if s.Config.ForRuns != nil {
		s.APIs = s.Config.ForRuns.APIs
		return nil
	}
	descriptions, err := s.Config.descriptions()
	if err != nil {
		return err
	}
	s.APIs, err = userapi.Load(descriptions...)
	return err
}

// descriptions fills in each API's address. The ports check no credential, so by default they are on loopback,
// wherever the server itself listens.
func (c *Settings) descriptions() ([]userapi.Description, error) {
	all := slices.Clone(c.APIs)
	switch {
	case c.API.Given():
		all = []userapi.Description{c.API}
	case len(all) == 0 && c.API.Addr != "":
		return nil, errors.New("--api-addr needs --upstream or --spec")
	case len(all) == 0:
		return []userapi.Description{c.API}, nil
	case len(all) > 1 && c.API.Addr != "":
		return nil, errors.New("--api-addr is for one API; give each of several its own addr under apis")
	}
	_, serverPort, _ := net.SplitHostPort(c.Addr)
	for i := range all {
		usual := "127.0.0.1:" + strconv.Itoa(firstAPIPort+i)
		if serverPort == "0" {
			usual = "127.0.0.1:0"
		}
		all[i].Addr = cmp.Or(c.API.Addr, all[i].Addr, usual)
		if _, _, err := net.SplitHostPort(all[i].Addr); err != nil {
			return nil, fmt.Errorf("--api-addr %q must be HOST:PORT, such as 127.0.0.1:8471", all[i].Addr)
		}
	}
	return all, nil
}

// attachUserAPIs gives them to the lab. They come before our own, should an operation of each have one name.
func (s *Server) attachUserAPIs(shared pipeline.Shared) (err error) {
	s.Sandboxes.SetUserAPIs(s.APIs, s.openPorts)
	s.mocks = map[*userapi.API]*mock.Mock{}
	for _, api := range s.APIs.Mocks() {
		if s.mocks[api], err = mock.New(shared, api); err != nil {
			return err
		}
	}
	return nil
}

// warnOfSpecs runs once the server is ready, since it looks at every example.
func (s *Server) warnOfSpecs() {
	if s.Config.ForRuns != nil || !s.Config.Logger.Enabled(context.Background(), slog.LevelWarn) {
		return
	}
	for _, warning := range s.APIs.Warnings() {
		s.Config.Logger.Warn(warning)
	}
}
