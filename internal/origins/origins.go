// Package origins says which web pages may read from an API (CORS), and write to it.
package origins

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/cors"

	"github.com/onceplane/onceplane/internal/loopback"
)

// Validate checks the values of --cors-origin.
func Validate(origins []string) error {
	for _, origin := range origins {
		if origin != "*" && !isOrigin(origin) {
			return fmt.Errorf("--cors-origin %q must be * or a scheme and host with no path, such as https://app.example", origin)
		}
	}
	return nil
}

func isOrigin(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" {
		return false
	}
	isWeb := parsed.Scheme == "http" || parsed.Scheme == "https"
	return isWeb && strings.EqualFold(text, parsed.Scheme+"://"+parsed.Host)
}

// Allow lets these origins in. None means the loopback ones.
func Allow(origins []string) func(http.Handler) http.Handler {
	options := cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowedHeaders: []string{"*"}, // SDKs add headers of their own, and no cookie is involved
		ExposedHeaders: []string{"Allow", "ETag", "Link", "Location", "Retry-After", "WWW-Authenticate", "X-Request-Id"},
		MaxAge:         600,
	}
	if len(origins) == 0 {
		options.AllowOriginFunc = func(_ *http.Request, origin string) bool { return isLoopback(origin) }
	}
	return cors.Handler(options)
}

func isLoopback(origin string) bool {
	parsed, err := url.Parse(origin)
	return err == nil && loopback.Is(parsed.Host)
}
