package journal

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/secret"
)

// MaxBody is how much of each body, and of each header value, an entry keeps.
const MaxBody = 8 << 10

// Header is one header line.
type Header struct{ Name, Value string }

// Capture is the part of a request or a response that the journal keeps.
type Capture struct {
	Headers []Header
	Body    []byte // at most MaxBody
	Size    int    // of the whole body
}

// NewCapture keeps the headers that matter to retries and the start of the body,
// which must not change afterwards.
func NewCapture(header http.Header, body []byte) Capture {
	c := Capture{Body: body, Size: len(body), Headers: make([]Header, 0, len(header))}
	if cap(body) > MaxBody {
		c.Body = bytes.Clone(body[:min(len(body), MaxBody)])
	}
	for name, values := range header {
		if !matters(name) {
			continue
		}
		for _, value := range values[:min(len(values), 4)] {
			c.Headers = append(c.Headers, Header{name, Clip(value)})
		}
	}
	return c
}

// Clip cuts text of the client's choosing to MaxBody, so that one request cannot fill a journal.
func Clip(text string) string {
	if len(text) <= MaxBody {
		return text
	}
	return strings.Clone(text[:MaxBody])
}

func matters(header string) bool {
	switch header {
	case "Authorization", "Content-Type", "Content-Encoding", "User-Agent", "Prefer", "Preference-Applied",
		"Idempotency-Key", "Operation-Id", "If-Match", "If-None-Match", "Etag",
		"Location", "Operation-Location", "Link", "Retry-After",
		"Repeatability-Request-Id", "Repeatability-First-Sent", "Repeatability-Result",
		"X-Ms-Date", "X-Ms-Error-Code", "X-Acs-Action", "X-Acs-Date", "X-Acs-Signature-Nonce":
		return true
	}
	return false
}

// Get returns the first value of the header with the given canonical name.
func (c *Capture) Get(name string) string {
	for _, h := range c.Headers {
		if h.Name == name {
			return h.Value
		}
	}
	return ""
}

// Secrets returns the secrets in the body.
func (c *Capture) Secrets() []string { return secret.In(string(c.Body)) }

// MaskedCapture is [NewCapture] with no secret, for an API that is not ours. The masker learns those that it meets.
// The body is decompressed, and may be only the start of one of that size.
func MaskedCapture(secrets *secret.Masker, header http.Header, body []byte, size int64) Capture {
	secrets.SeeHeader(header)
	start := body[:min(len(body), 2*MaxBody)] // a secret that straddles the limit must be seen whole
	c := NewCapture(header, []byte(secrets.Hide(string(start))))
	c.Size = int(size)
	hideHeaders(c.Headers, secrets.Hide)
	return c
}

// AddOpaqueHeaders keeps the other headers of an upstream's response that could hold an id, such as X-Message-Id.
func (c *Capture) AddOpaqueHeaders(secrets *secret.Masker, header http.Header) {
	const most, longest = 32, 256
	for name, values := range header {
		if len(values) == 0 || len(c.Headers) >= most || matters(name) || name == "Content-Length" || len(name) > longest {
			continue
		}
		value := values[0]
		isOpaque := len(value) <= longest && !strings.ContainsAny(value, " ;,") && (len(value) >= 12 || strings.ContainsAny(value, "0123456789"))
		if isOpaque && !secret.IsName(name) {
			c.Headers = append(c.Headers, Header{name, secrets.Hide(value)})
		}
	}
}

func hideHeaders(headers []Header, hide func(string) string) {
	for i, h := range headers {
		if h.Name == "Authorization" {
			headers[i].Value = secret.Scheme(h.Value) + secret.Mask
		} else {
			headers[i].Value = hide(h.Value)
		}
	}
}

// Masked returns the entry as people may see it: with no credential, and with its
// headers in order.
func (e Entry) Masked() Entry {
	e.Path = secret.Hide(e.Path)
	e.Query = secret.Hide(e.Query)
	e.Request = e.Request.masked()
	e.Response = e.Response.masked()
	return e
}

func (c *Capture) masked() Capture {
	headers := slices.Clone(c.Headers)
	hideHeaders(headers, secret.Hide)
	slices.SortStableFunc(headers, func(a, b Header) int { return cmp.Compare(a.Name, b.Name) })
	return Capture{Headers: headers, Body: []byte(secret.Hide(string(c.Body))), Size: c.Size}
}
