package proxy

import (
	"net/http"
	"regexp"
	"strings"
)

var (
	cookieDomain = regexp.MustCompile(`(?i);\s*domain=[^;]*`)
	cookieSecure = regexp.MustCompile(`(?i);\s*secure\s*(;|$)`)
)

// relink makes the links and cookies in a response's header come back through the proxy.
func (c *call) relink(header http.Header) {
	for name, values := range header {
		for i, value := range values {
			if name == "Set-Cookie" {
				values[i] = c.relinkCookie(value)
			} else {
				values[i] = c.relinkURLs(value)
			}
		}
	}
}

// relinkCookie drops the attributes that would keep a client from sending the cookie to the proxy.
func (c *call) relinkCookie(cookie string) string {
	if c.upstream.remote {
		cookie = cookieDomain.ReplaceAllString(cookie, "")
	}
	if c.request.TLS == nil && c.upstream.url.Scheme == "https" {
		cookie = cookieSecure.ReplaceAllString(cookie, "$1")
	}
	return cookie
}

func (c *call) relinkURLs(value string) string {
	if !strings.Contains(value, "://") {
		return value
	}
	return string(c.linksOf().replace([]byte(value)))
}
