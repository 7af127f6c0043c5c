package run

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/userapi"
)

// Advice is how a target speaks of itself, and what it tells a user whose clean run came to nothing.
type Advice struct {
	// Name ends the sentence "No request reached".
	Name string
	// PointClient says how a client finds the target, and BasePath what its URL ends in.
	PointClient, BasePath string
	// TryFirst says where to try a command that fails.
	TryFirst string
	// Reset says how to empty a target that keeps what earlier runs made. It is empty if each run starts from nothing.
	Reset string
	// GuessesWrites says that --write can correct which requests are writes.
	GuessesWrites bool
}

// QuoteVariables ends the advice on how to point a client at a target.
const QuoteVariables = "A $VARIABLE in the command's own arguments needs sh -c '…' around it."

// withService is for a command that reaches the target only through a service.
func (a Advice) withService(method *Profile) Advice {
	const callService = "Make the command call the service at $ONCEPLANE_SERVICE_URL."
	service := method.Options.Service
	switch {
	case method.InterceptsService:
		a.Name = "the service"
		a.PointClient = callService
		a.TryFirst = "Look for the cause in its output, and in the service's."
	case service.IsWorker():
		a.PointClient = "Make the command wait for the worker's result. The worker has the same variables. " + a.PointClient
		a.TryFirst = "Look for the cause in its output, and in the worker's."
	case service.Given():
		a.PointClient = callService + " The service has the same variables. " + a.PointClient
		a.TryFirst = "Look for the cause in its output, and in the service's."
	}
	return a
}

// UserAPIAdvice is that of a target with at least one API of the user's.
func UserAPIAdvice(apis userapi.APIs) Advice {
	var urls, upstreams []string
	for _, api := range apis {
		urls = append(urls, api.Description.URLVariable())
		if api.IsUpstream() {
			upstreams = append(upstreams, "$"+api.Description.UpstreamVariable())
		}
	}
	advice := Advice{GuessesWrites: true}
	first := &apis[0].Description
	switch {
	case len(apis) > 1:
		advice.Name = "any of the APIs"
		advice.PointClient = "Point the client at the APIs. The command's environment has " + strings.Join(urls, ", ") +
			", which are new in every run. "
		advice.TryFirst = "Make it exit 0 first. `onceplane serve --config` and `onceplane env` give it the APIs to try."
	case apis.HasUpstream():
		advice.Name = "the proxy"
		advice.TryFirst = "Make it exit 0 against the upstream itself first."
	default:
		advice.Name = "the mock"
		advice.TryFirst = "Make it exit 0 in an empty sandbox first. `onceplane serve --spec` and `onceplane env` give it one to try."
	}
	if len(apis) == 1 {
		advice.PointClient = "Point the client at " + advice.Name + ". The command's environment has " + urls[0] +
			", which is new in every run. "
	}
	advice.PointClient += "If the client reads another name, set it as in --env 'BASE_URL=" +
		first.Placeholder() + "'. " + QuoteVariables
	mock := slices.IndexFunc(apis, func(api *userapi.API) bool { return !api.IsUpstream() })
	if mock >= 0 {
		advice.BasePath = urls[mock] + " ends in the path of the spec's first server."
	}
	if upstreams != nil {
		advice.Reset = "The upstream still has what the first run made. Empty it before each run with --setup, " +
			"which gets its address in " + strings.Join(upstreams, " and ") + "."
	}
	return advice
}
