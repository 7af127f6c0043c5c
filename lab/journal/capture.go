package journal

import (
	"bytes"
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unsafe"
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

func (c *Capture) size() int {
	n := cap(c.Body) + cap(c.Headers)*int(unsafe.Sizeof(Header{}))
	for _, h := range c.Headers {
		n += len(h.Value)
	}
	return n
}

const (
	mask = "***"
	// secretName matches the members and parameters that hold a credential, or are where
	// people put one, as user data is. ClientToken and ParameterKey are not among them.
	secretName = `(?:key|token|(?i:\w*secret|\w*password|signature|user_?data|(?:access|api|private|secret)_?key|(?:access|api|security)_?token))`
)

// These match text and do not parse it, since a body may be malformed or cut short.
var (
	secretMember    = regexp.MustCompile(`("` + secretName + `"\s*:\s*")(?:[^"\\]|\\.?)*`)
	secretParameter = regexp.MustCompile(`((?:^|[&?])` + secretName + `=)[^&"\s]*`)
	// Any part of a ROS template may be a password, and whether a parameter is NoEcho is said
	// in a template that the request need not carry. So these are hidden whole.
	templateParameter = regexp.MustCompile(`((?:^|[&?])(?:TemplateBody|Parameters[\w.%]*ParameterValue)=)[^&\n]*`)
)

// Mask hides the credentials in a JSON document, a form or a query.
func Mask(text string) string {
	for _, secret := range []*regexp.Regexp{templateParameter, secretMember, secretParameter} {
		text = secret.ReplaceAllString(text, "${1}"+mask)
	}
	return text
}

// Secrets returns the values of the JSON members that [Mask] hides in the body.
func (c *Capture) Secrets() (values []string) {
	for _, member := range secretMember.FindAllSubmatch(c.Body, -1) {
		values = append(values, string(member[0][len(member[1]):]))
	}
	return values
}

// Masked returns the entry as people may see it: with no credential, and with its
// headers in order.
func (e Entry) Masked() Entry {
	e.Query, e.Request, e.Response = Mask(e.Query), e.Request.masked(), e.Response.masked()
	return e
}

func (c *Capture) masked() Capture {
	headers := slices.Clone(c.Headers)
	for i, h := range headers {
		if h.Name != "Authorization" {
			continue
		}
		headers[i].Value = mask
		if scheme, _, ok := strings.Cut(h.Value, " "); ok {
			headers[i].Value = scheme + " " + mask
		}
	}
	slices.SortStableFunc(headers, func(a, b Header) int { return cmp.Compare(a.Name, b.Name) })
	return Capture{Headers: headers, Body: []byte(Mask(string(c.Body))), Size: c.Size}
}
