package mock

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A reply is a success as it is put together. What it does not say comes from the spec's examples.
type reply struct {
	response *openapi.Response
	header   http.Header
	body     any
}

// put sets the value at a path of members in the body.
func (r *reply) put(at []string, value any) { r.body = with(r.body, at, value) }

// with returns a copy of the value with one more member, at any depth.
func with(into any, at []string, value any) any {
	if len(at) == 0 {
		return value
	}
	if whole, ok := into.(schema.Whole); ok {
		return schema.Whole{Value: with(whole.Value, at, value)}
	}
	members := copyOf(schema.AsObject(into))
	members[at[0]] = with(members[at[0]], at[1:], value)
	return members
}

func (x *exchange) send(w http.ResponseWriter) {
	r := x.response
	if r.Header("Location") == nil && r.Status != http.StatusCreated && r.Status != http.StatusAccepted {
		x.header.Del("Location")
	}
	if r.Header("Operation-Location") == nil {
		x.header.Del("Operation-Location")
	}
	for _, h := range r.Headers {
		switch {
		case x.header.Get(h.Name) != "" || strings.HasPrefix(h.Name, "Content-") || h.Name == "Transfer-Encoding":
		case h.Name == "Location" && r.Status >= http.StatusMultipleChoices: // an example would lead away from the mock
			x.header.Set(h.Name, x.call.BaseURL+x.Base()+"/")
		case h.Required:
			x.header.Set(h.Name, schema.Text(x.filler.Fill(h.Schema, nil, h.Example)))
		}
	}
	x.saySuccess()
	maps.Copy(w.Header(), x.header)
	if r.MediaType == "" || r.Status == http.StatusNoContent || r.Status == http.StatusResetContent {
		w.WriteHeader(r.Status)
		return
	}
	body := r.BodyFor(strings.Join(x.call.Request.Header.Values("Accept"), ","))
	if body.MediaType != r.MediaType && !openapi.IsJSON(body.MediaType) {
		x.body = nil // only its example has that form
	}
	w.Header().Set("Content-Type", body.MediaType)
	w.Header().Set("Content-Security-Policy", "sandbox") // a spec may say that it is HTML
	w.WriteHeader(r.Status)
	_, _ = w.Write(encode(body, x.filler.Fill(body.Schema, x.body, body.Example))) // it is a buffer
}

// saySuccess sets the flag by which an envelope says that all went well. It leaves a stored object alone.
func (x *exchange) saySuccess() {
	if _, ok := x.body.(schema.Whole); ok {
		return
	}
	for _, p := range x.response.Schema.Members() {
		if isSuccessFlag(p) {
			x.put([]string{p.Name}, true)
		}
	}
}

func isSuccessFlag(p *schema.Property) bool {
	return (strings.EqualFold(p.Name, "success") || strings.EqualFold(p.Name, "ok")) && p.Schema.Is(schema.Boolean)
}

func encode(b openapi.Body, value any) []byte {
	text, isText := value.(string)
	switch {
	case openapi.IsJSON(b.MediaType):
		return schema.Encode(value)
	case isText:
		return []byte(text)
	case b.MediaType == "text/event-stream":
		return fmt.Appendf(nil, "data: %s\n\n", schema.Encode(value))
	case strings.HasSuffix(b.MediaType, "xml"):
		return []byte("<response/>")
	case b.Schema == nil:
		return nil
	}
	return schema.Encode(value)
}
