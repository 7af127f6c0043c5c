package page

import (
	"html/template"
	"net/http"
	"strings"
	"sync"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/problem"
)

// Fail answers with an error: as a page if a person has come to it in a browser, and otherwise as a problem.
func Fail(w http.ResponseWriter, r *http.Request, err error) {
	if problem.IsUnexpected(err) {
		gateway.VisitFrom(r.Context()).LogError(err)
	}
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		problem.Write(w, err)
		return
	}
	p := problem.From(err)
	Render(w, r, p.Status, failureTemplate(), failure{Root: Root(r), Title: http.StatusText(p.Status), Detail: p.Detail})
}

type failure struct{ Root, Title, Detail string }

var failureTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("failure").Parse(failureText))
})
