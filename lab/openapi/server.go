package openapi

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/source"
)

// serverPath is the path of the first of the servers, with its variables at their defaults.
func serverPath(servers *source.Node) (path string, found bool) {
	if len(servers.Items()) == 0 {
		return "", false
	}
	first := servers.Items()[0]
	address := placeholder.ReplaceAllStringFunc(first.Get("url").Text(), func(name string) string {
		return first.Get("variables", strings.Trim(name, "{}"), "default").Text()
	})
	_, afterScheme, hasScheme := strings.Cut(address, "//")
	host, afterHost, _ := strings.Cut(address, "/")
	if hasScheme {
		_, address, _ = strings.Cut(afterScheme, "/")
	} else if strings.ContainsAny(host, ".:") { // a host with no scheme, or ./v1
		address = afterHost
	}
	return cleanBase(address), true
}

func cleanBase(path string) string {
	return strings.TrimSuffix("/"+strings.Trim(path, "/"), "/")
}

// addTokens gives a route to each OAuth token URL that has none. A client may have put it under the base path, or not.
func (s *Spec) addTokens() {
	for _, scheme := range s.securitySchemes() {
		for _, flow := range append([]*source.Node{scheme}, scheme.Get("flows").Members()...) {
			for _, name := range []string{"tokenUrl", "refreshUrl"} {
				address, err := url.Parse(flow.Get(name).Text())
				if err == nil && cleanBase(address.Path) != "" {
					s.addToken("", cleanBase(address.Path))
					s.addToken(s.BasePath, cleanBase(address.Path))
				}
			}
		}
	}
}

func (s *Spec) addToken(base, path string) {
	known := s.find(http.MethodPost, base+path, nil)
	if known == nil {
		s.Tokens = append(s.Tokens, &Operation{
			Name: "POST " + base + path, Method: http.MethodPost, Path: path, Role: Read, GivesToken: true,
			route: newRoute(base, path), Success: &Response{Status: http.StatusOK, Body: Body{MediaType: jsonType}},
		})
	} else if known.Role == Read {
		known.GivesToken = true
	}
}
