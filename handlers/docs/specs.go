package docs

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

var serversBlock = regexp.MustCompile(`(?m)^servers:\n(?:[ -].*\n)*`)

// servedAt names the server in a spec, unless the URL is empty. It edits the text, to keep the author's order
// and comments.
func servedAt(text, url string) string {
	if url == "" {
		return text
	}
	text = serversBlock.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	return strings.Replace(text, "\npaths:\n", "\nservers:\n  - url: "+strconv.Quote(url)+"\n\npaths:\n", 1)
}

func serveYAML(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write([]byte(text))
	}
}

func serveJSON(text string) http.HandlerFunc {
	convert := sync.OnceValues(func() ([]byte, error) { return source.ToJSON(text) })
	return func(w http.ResponseWriter, _ *http.Request) {
		converted, err := convert()
		if err != nil {
			problem.Write(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(converted)
	}
}
