package gateway

import (
	"io"
	"net/http"

	"github.com/onceplane/onceplane/handlers/problem"
)

// Health answers 200 at /_onceplane/health while check passes. It needs no token.
func Health(check func() error) Surface {
	return Surface{
		Claims: Reads("/_onceplane/health"),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := check(); err != nil {
				VisitFrom(r.Context()).LogError(err)
				problem.Write(w, err)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"status":"ok"}`+"\n")
		}),
	}
}
