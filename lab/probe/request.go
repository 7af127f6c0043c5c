package probe

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/proxy"
)

// A request is one of the command's writes, or a copy of it. Its methods return changed copies.
type request struct {
	*proxy.Request
	keyName, key string
}

func (r request) clone() request {
	r.Request = r.Plain()
	return r
}

func (r request) bodyFields() []field {
	return bodyFields(r.Header.Get("Content-Type"), r.Plain().Body)
}

func (r request) allFields() []field {
	return slices.Concat(r.bodyFields(), queryFields(r.Query))
}

func (r request) isKey(f field) bool {
	return r.key != "" && f.Text == r.key && strings.HasSuffix(f.Path, r.keyName)
}

func (r request) withKey(key string) request {
	changed := r.clone()
	changed.key = key
	inQuery := xslices.First(queryFields(r.Query), r.isKey)
	if inQuery.node != nil {
		changed.Query = string(inQuery.writeInto([]byte(r.Query), key))
	}
	inBody := xslices.First(r.bodyFields(), r.isKey)
	if inBody.node != nil {
		changed.Body = inBody.writeInto(changed.Body, key)
	}
	if r.keyName == infer.LastSegment {
		changed.Path = path.Join(path.Dir(strings.TrimSuffix(r.Path, "/")), url.PathEscape(key))
	}
	if r.Header.Get(r.keyName) != "" {
		changed.Header.Set(r.keyName, key)
	}
	return changed
}

// withFreshKey leaves a request that has no key without one.
func (r request) withFreshKey() request {
	if r.key == "" {
		return r
	}
	return r.withKey(freshKey(r.key))
}

// withKeyOf gives it the other's key: in its own key's place, or else in the other's header.
func (r request) withKeyOf(other request) request {
	if r.key != "" {
		return r.withKey(other.key)
	}
	r.key = other.key
	r.keyName = other.keyName
	return r.withHeader(http.Header{other.keyName: {other.key}})
}

func (r request) withHeader(header http.Header) request {
	changed := r.clone()
	for name, values := range header {
		changed.Header[http.CanonicalHeaderKey(name)] = values
	}
	return changed
}

func (r request) withTag(tag string) request { return r.withHeader(http.Header{"If-Match": {tag}}) }

var credentialName = regexp.MustCompile(`(?i)token|key|auth|secret|version`)

// read returns a GET of the path, with the request's credentials and nothing that could make it a write.
func (r request) read(path string) request {
	get := &proxy.Request{Method: http.MethodGet, Path: path, Header: r.Header.Clone()}
	for name := range get.Header {
		if strings.HasPrefix(name, "Content-") || strings.HasPrefix(name, "If-") || strings.Contains(name, "Method") ||
			name == "X-Amz-Target" || name == "X-Acs-Action" || strings.EqualFold(name, r.keyName) {
			get.Header.Del(name)
		}
	}
	query := url.Values{}
	for _, f := range queryFields(r.Query) {
		if credentialName.MatchString(f.Name) && !r.isKey(f) {
			query.Add(f.node.Name, f.Text)
		}
	}
	get.Query = query.Encode()
	return request{Request: get}
}

var (
	signatureName   = regexp.MustCompile(`(?i)(signature|nonce|hmac|dpop|(^|[-_])sign?)($|[-_])|^content-(md5|digest)$|^digest$`)
	signatureScheme = regexp.MustCompile(`(?i)^\S*(hmac|sig|hawk|digest|dpop|oauth |rsa)|signature=`)
)

// signed reports whether the request seems to carry a signature or a nonce.
func (r request) signed() bool {
	for name := range r.Header {
		if signatureName.MatchString(name) {
			return true
		}
	}
	return signatureScheme.MatchString(r.Header.Get("Authorization")) ||
		slices.ContainsFunc(r.allFields(), func(f field) bool { return signatureName.MatchString(f.Name) })
}

// mentions reports whether the text is a value of the request's, or its key.
func (r request) mentions(text string) bool {
	return slices.Contains(strings.Split(r.Path, "/"), text) || r.key != "" && strings.Contains(text, strings.Trim(r.key, `"`)) ||
		slices.ContainsFunc(r.allFields(), func(f field) bool { return f.Text == text })
}

// needsNoKey reports whether the method itself makes a repeat harmless, so that a server may ignore the key (RFC 9110 §9.2.2).
func (r request) needsNoKey() bool {
	return r.Method == http.MethodPut || r.Method == http.MethodDelete
}
