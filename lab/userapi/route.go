package userapi

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/lab/fault"
)

// This file finds the operation that a user means by a method and a path.

var (
	// route matches such as "post /orders", "pay POST /orders/17" and "POST http://localhost:8471/orders".
	route = regexp.MustCompile(`^(?:(\S+)\s+)?([A-Za-z]+)\s+((?:/|https?://)\S*)$`)
	// placeholder matches a parameter in a path, as {order_id} or :id.
	placeholder = regexp.MustCompile(`/(\{[^/{}]+\}|:\w+)`)
)

// OperationAt returns the name of the operation that a route leads to. The route may have an API's name in front.
// Text that is no route, or that leads nowhere, is returned as it is.
func (p *Ports) OperationAt(text string) (string, error) {
	if strings.HasPrefix(text, "/") {
		return "", &fault.InvalidError{Field: "operation", Message: "a path needs its method in front, as in POST /orders"}
	}
	parts := route.FindStringSubmatch(text)
	if parts == nil {
		return text, nil
	}
	apiName := parts[1]
	method := strings.ToUpper(parts[2])
	address, err := url.Parse(parts[3])
	if err != nil {
		return "", &fault.InvalidError{Field: "operation", Message: "its path cannot be read"}
	}
	var inferred string
	for _, port := range p.All {
		if !port.isMeantBy(apiName, address) {
			continue
		}
		label := port.API.Label
		r, err := port.request(method, address)
		if err != nil {
			return "", err
		}
		name := port.declaredAt(r)
		if name != "" {
			return label.ID(name), nil
		}
		if port.proxy == nil || inferred != "" {
			continue
		}
		inferred = port.proxy.InferredName(r)
		if apiName != "" || address.Host != "" {
			inferred = label.ID(inferred)
		}
	}
	if inferred == "" {
		return text, nil
	}
	return inferred, nil
}

// isMeantBy is false if the name or the address is another API's.
func (p *Port) isMeantBy(apiName string, address *url.URL) bool {
	if apiName != "" {
		return apiName == p.API.Label.API
	}
	own, err := url.Parse(p.listening.Origin)
	return !p.API.Label.Qualifies || address.Port() == "" || err == nil && own.Port() == address.Port()
}

// request returns one that the port could get for the address, which may lack the API's base.
func (p *Port) request(method string, address *url.URL) (*http.Request, error) {
	local := url.URL{Path: placeholder.ReplaceAllString(address.Path, "/1"), RawQuery: address.RawQuery}
	if !strings.HasPrefix(local.Path+"/", p.basePath+"/") {
		local.Path = p.basePath + local.Path
	}
	return http.NewRequestWithContext(context.Background(), method, "http://localhost"+local.RequestURI(), nil)
}

// declaredAt returns the spec's name for a request's operation, or the empty string.
func (p *Port) declaredAt(r *http.Request) string {
	if p.API.Spec == nil {
		return ""
	}
	rest := strings.TrimPrefix(r.URL.EscapedPath(), p.basePath)
	for _, path := range []string{p.API.Spec.BasePath + rest, r.URL.EscapedPath(), rest} {
		match := p.API.Spec.Match(r, path)
		if match != nil {
			return match.Name
		}
	}
	return ""
}
