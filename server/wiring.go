package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/handlers/console"

	"github.com/onceplane/onceplane/handlers"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/handlers/docs"
	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/grem"
	"github.com/onceplane/onceplane/handlers/metrics"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/handlers/ros"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/resources/billing"
	"github.com/onceplane/onceplane/resources/communication"
	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/iam"
	"github.com/onceplane/onceplane/resources/metered"
	"github.com/onceplane/onceplane/resources/network"
	"github.com/onceplane/onceplane/resources/notifications"
	"github.com/onceplane/onceplane/resources/objects"
	"github.com/onceplane/onceplane/resources/orchestration"
	"github.com/onceplane/onceplane/resources/sandbox"
	"github.com/onceplane/onceplane/resources/storage"
	"github.com/onceplane/onceplane/resources/volume"
)

// open opens the database and puts the surfaces together.
func (s *Server) open() (http.Handler, error) {
	database, err := db.Open(context.Background(), db.Config{
		URL: s.Config.DB, MaxMemory: int64(s.Config.MaxMemory),
		DefaultToken: s.Config.APIToken, DefaultDelay: s.Config.OperationDelay,
	})
	if err != nil {
		return nil, err
	}
	strays := &pipeline.Strays{}
	surfaces, err := s.surfaces(database, strays)
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return docs.CloseWhenAsked(&gateway.Gateway{
		Surfaces: surfaces, Unclaimed: strays.Note, Exposed: s.Config.exposed(),
		PublicURL: s.Config.PublicURL, Logger: s.Config.Logger,
	}), nil
}

func (s *Server) surfaces(database *db.DB, strays *pipeline.Strays) (_ []gateway.Surface, err error) {
	s.cloud, err = core.New(database, definitions()...)
	if err != nil {
		return nil, err
	}
	s.Sandboxes = sandbox.NewManager(s.cloud, s.Config.OperationDelay)
	counted := metrics.New()
	shared := pipeline.Shared{Cloud: s.cloud, Sandboxes: s.Sandboxes, Observe: counted.Observe, Strays: strays}

	if err := s.attachUserAPIs(shared); err != nil {
		return nil, err
	}
	document, err := s.cloudSpec()
	if err != nil {
		return nil, err
	}
	s.Sandboxes.SetSchemas(document.CheckResource)
	cloudAPI, cloudErr := handlers.New(handlers.Config{
		Shared: shared, Spec: document, CORSOrigins: s.Config.CORSOrigins, WebhookAllow: s.Config.WebhookAllow,
	})
	azureAPI, azureErr := azure.New(shared)
	gremAPI, gremErr := grem.New(shared)
	rosAPI, rosErr := ros.New(shared)
	if err := cmp.Or(cloudErr, azureErr, gremErr, rosErr); err != nil {
		return nil, err
	}
	return []gateway.Surface{
		cloudAPI,
		azureAPI,
		gremAPI,
		s.refusingOtherOrigins(rosAPI),
		admin.New(s.Sandboxes, s.Config.AdminToken),
		counted.Surface(s.Config.AdminToken),
		gateway.Health(database.Ping),
		s.docs(),
		console.New(s.consoleConfig()), // last, since it has what no API claims of /
	}, nil
}

// refusingOtherOrigins is for an API that takes its credentials in a form or a query, which any web page can send. The
// default sandbox's are no secret. The other APIs need a header that a browser sends only if the server allows it.
func (s *Server) refusingOtherOrigins(api gateway.Surface) gateway.Surface {
	guarded := func(w http.ResponseWriter, r *http.Request) {
		err := origins.CheckAsWrite(r, s.Config.CORSOrigins)
		if err != nil && !gateway.IsFromOwnPage(r) {
			problem.Write(w, err)
			return
		}
		api.Handler.ServeHTTP(w, r)
	}
	return gateway.Surface{Claims: api.Claims, Handler: http.HandlerFunc(guarded)}
}

// definitions lists the resources of every service.
func definitions() []core.Definition {
	return slices.Concat(
		core.InService("billing", billing.Definitions()),
		core.InService("communication", communication.Definitions()),
		core.InService("compute", compute.Definitions()),
		core.InService("iam", iam.Definitions()),
		core.InService("metered", metered.Definitions()),
		core.InService("mock", objects.Definitions()),
		core.InService("network", network.Definitions()),
		core.InService("notifications", notifications.Definitions()),
		core.InService("orchestration", orchestration.Definitions()),
		core.InService("storage", storage.Definitions()),
		core.InService("volume", volume.Definitions()),
	)
}
