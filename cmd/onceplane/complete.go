package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/posener/complete"

	"github.com/onceplane/onceplane/cmd/onceplane/remote"
)

// predictors complete the values that a predictor tag names.
func predictors() map[string]complete.Predictor {
	return map[string]complete.Predictor{
		"file": complete.PredictFiles("*"),
		"operation": fromServer(func(ctx context.Context, _ *remote.Server, sandbox *remote.Sandbox) []string {
			choices, _ := sandbox.FaultChoices(ctx)
			return choices.Operations
		}),
		"kind": fromServer(func(ctx context.Context, _ *remote.Server, sandbox *remote.Sandbox) []string {
			choices, _ := sandbox.FaultChoices(ctx)
			return choices.Kinds
		}),
		"collection": fromServer(func(ctx context.Context, _ *remote.Server, sandbox *remote.Sandbox) (names []string) {
			collections, _ := sandbox.Collections(ctx)
			for _, c := range collections.Items {
				names = append(names, c.Name)
			}
			return names
		}),
		"sandbox": fromServer(func(ctx context.Context, server *remote.Server, _ *remote.Sandbox) (names []string) {
			sandboxes, _ := server.Sandboxes(ctx)
			for _, s := range sandboxes {
				names = append(names, cmp.Or(s.Name, s.ID))
			}
			return names
		}),
	}
}

// fromServer asks the server that the variables name. A shell cannot show an error, so with no response it offers
// nothing.
func fromServer(ask func(context.Context, *remote.Server, *remote.Sandbox) []string) complete.PredictFunc {
	return func(complete.Args) []string {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		server := remote.NewServer(cmp.Or(os.Getenv("ONCEPLANE_URL"), defaultURL), os.Getenv("ONCEPLANE_ADMIN_TOKEN"))
		names := ask(ctx, server, server.Sandbox(cmp.Or(os.Getenv("ONCEPLANE_SANDBOX"), "default")))
		// A shell puts a completion on the line unquoted.
		return slices.DeleteFunc(names, func(name string) bool { return shellescape.Quote(name) != name })
	}
}
