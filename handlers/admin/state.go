package admin

import (
	"net/http"

	"github.com/onceplane/onceplane/resources/sandbox"
)

// exportState gives bytes, since encoding them again would undo their layout.
func exportState(sandbox *sandbox.Sandbox, _ *http.Request) ([]byte, error) { return sandbox.Export() }

func importState(sandbox *sandbox.Sandbox, r *http.Request) (Sandbox, error) {
	if err := sandbox.Import(r.Context(), bodyOf(r.Context())); err != nil {
		return Sandbox{}, err
	}
	return showSandbox(r.Context(), sandbox), nil
}
