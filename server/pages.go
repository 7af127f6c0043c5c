package server

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/handlers/console"
	"github.com/onceplane/onceplane/handlers/docs"
	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/grem"
	"github.com/onceplane/onceplane/handlers/ros"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// userSpec describes the spec of an API of the user's, for /docs.
func userSpec(api *userapi.API) docs.Spec {
	spec := docs.Spec{
		Name:  "yours",
		Title: fmt.Sprintf("%.40s", strings.TrimSuffix(api.Spec.Title, " API")),
		API:   api,
	}
	if api.Label.Qualifies {
		spec.Name = "yours-" + api.Label.API
		spec.Title = api.Label.API
	}
	return spec
}

func (s *Server) specs() []docs.Spec {
	var users []docs.Spec
	for _, api := range s.APIs {
		if api.Spec != nil {
			users = append(users, userSpec(api))
		}
	}
	builtin := func(name, title, text, summary string) docs.Spec {
		return docs.Spec{Name: name, Title: title, YAML: text, Summary: summary}
	}
	return append(users,
		builtin("cloud", "Cloud", s.Config.CloudSpec, "Compute, volumes, networks, storage and identity"),
		builtin("admin", "Admin", admin.Spec(), "Sandboxes, clocks, faults, the journal and the verdict"),
		builtin("azure", "Azure", azure.Spec(), "Email and Rooms, with repeatable requests"),
		builtin("ros", "ROS", ros.Spec(), "Alibaba's stacks, with ClientToken"),
		builtin("grem", "GREM", grem.Spec(), "A metered API, where each run is charged"),
	)
}

func (s *Server) docs() gateway.Surface {
	return docs.New(docs.Config{
		Specs: s.specs(), Operations: s.Sandboxes.Operations, PublicURL: s.Config.PublicURL, Sandbox: s.sandboxToTry,
	})
}

// sandboxToTry gives the docs, which need no token, a sandbox whose credentials are no secret from the visitor.
// Whoever may see the console can read them there. The default sandbox's are known on a local server, unless
// its token was chosen.
func (s *Server) sandboxToTry(r *http.Request, id string) (*sandbox.Sandbox, error) {
	admitted, err := s.consoleConfig().Admits(r)
	known := id == store.DefaultSandbox && !s.Config.exposed() && s.Config.APIToken == localToken
	if err != nil || !admitted && !known {
		return nil, err
	}
	return s.Sandboxes.Get(id)
}

func (s *Server) consoleConfig() console.Config {
	storage := "a SQLite file"
	switch {
	case s.Config.DB == "":
		storage = "memory"
	case strings.HasPrefix(s.Config.DB, "postgres://"), strings.HasPrefix(s.Config.DB, "postgresql://"):
		storage = "PostgreSQL"
	}
	return console.Config{
		Sandboxes: s.Sandboxes, Token: s.Config.AdminToken, Specs: s.specs(), Storage: storage,
		Exposed: s.Config.exposed(),
	}
}
