package server

import (
	"strings"

	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/handlers/console"
	"github.com/onceplane/onceplane/handlers/docs"
	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/grem"
	"github.com/onceplane/onceplane/handlers/ros"
)

func (s *Server) specs() []docs.Spec {
	return []docs.Spec{
		{Name: "cloud", Title: "Cloud", YAML: s.Config.CloudSpec, Summary: "Compute, volumes, networks, storage and identity"},
		{Name: "admin", Title: "Admin", YAML: admin.Spec(), Summary: "Sandboxes, clocks, faults, the journal and the verdict"},
		{Name: "azure", Title: "Azure", YAML: azure.Spec(), Summary: "Email and Rooms, with repeatable requests"},
		{Name: "ros", Title: "ROS", YAML: ros.Spec(), Summary: "Alibaba's stacks, with ClientToken"},
		{Name: "grem", Title: "GREM", YAML: grem.Spec(), Summary: "A metered API, where each run is charged"},
	}
}

// docs needs no token, so it gives out the default sandbox's only where that is no secret: on a local
// server, unless an admin token guards one that was chosen.
func (s *Server) docs() gateway.Surface {
	cfg := docs.Config{Specs: s.specs(), Operations: s.Lab.Operations}
	if !s.Config.exposed() && (s.Config.AdminToken == "" || s.Config.APIToken == localToken) {
		cfg.Token = s.Config.APIToken
	}
	return docs.New(cfg)
}

func (s *Server) console() gateway.Surface {
	storage := "a SQLite file"
	switch {
	case s.Config.DB == "":
		storage = "memory"
	case strings.HasPrefix(s.Config.DB, "postgres://"), strings.HasPrefix(s.Config.DB, "postgresql://"):
		storage = "PostgreSQL"
	}
	return console.New(console.Config{Lab: s.Lab, Token: s.Config.AdminToken, Specs: s.specs(), Storage: storage, Exposed: s.Config.exposed()})
}
