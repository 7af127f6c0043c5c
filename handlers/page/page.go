// Package page is what the server's web pages share: their content security policy, and the
// serving of files from the binary. Of the other handlers it imports only gateway and problem.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the icon and the page of an error
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/problem"
)

var (
	//go:embed icon.svg
	icon string
	//go:embed failure.html
	failureText string
)

// Icon serves the product's mark.
func Icon() http.HandlerFunc { return File("image/svg+xml", icon) }

// The media types of styles and scripts.
const (
	CSS        = "text/css; charset=utf-8"
	JavaScript = "text/javascript; charset=utf-8"
)

// policy lets a page use the server's own files and nothing else: no inline script or style, and no other
// host. Swagger UI's style sheet draws its arrows with data: images.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// File serves the parts as one text, which a browser keeps and checks before each use. The log has these
// requests only at debug.
func File(mediaType string, parts ...string) http.HandlerFunc {
	load := sync.OnceValues(func() (text, tag string) {
		text = strings.Join(parts, "\n")
		return text, fmt.Sprintf(`"%.12x"`, sha256.Sum256([]byte(text)))
	})
	return func(w http.ResponseWriter, r *http.Request) {
		gateway.VisitFrom(r.Context()).LogAtDebug()
		text, tag := load()
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
	}
}

// Root is what precedes every path in a link: the path of --public-url, which is usually empty.
func Root(r *http.Request) string {
	base, err := url.Parse(gateway.VisitFrom(r.Context()).BaseURL)
	if err != nil {
		return ""
	}
	return base.EscapedPath()
}

// Render answers with a whole page under the policy, or with a problem if the template fails.
func Render[Data any](w http.ResponseWriter, r *http.Request, status int, t *template.Template, data Data) {
	var html bytes.Buffer
	if err := t.Execute(&html, data); err != nil {
		gateway.VisitFrom(r.Context()).LogError(err)
		problem.Write(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // fails only if the client is gone
}
