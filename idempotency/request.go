package idempotency

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/bom"
	"github.com/onceplane/onceplane/internal/coding"
)

const (
	keyHeader = "Idempotency-Key"
	// maxKeyLength is the length of the longest key that a header may carry.
	maxKeyLength = 255
)

// HeaderKey returns a [Dialect.Key] that reads the named header. A key in double quotes, the form of
// a structured field (RFC 9651), equals the same key bare. It refuses two such headers, and a key that
// is empty, over 255 bytes or not printable text.
func HeaderKey(name string) func(*http.Request, []byte) (Key, error) {
	return headerKey(name, "bytes", func(key string) int { return len(key) })
}

func headerKey(name, unit string, length func(string) int) func(*http.Request, []byte) (Key, error) {
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`)
	return func(r *http.Request, _ []byte) (Key, error) {
		values := r.Header.Values(name)
		if len(values) == 0 {
			return Key{}, nil
		}
		key := values[0]
		if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
			key = unescape.Replace(key[1 : len(key)-1])
		}
		switch {
		case len(values) > 1:
			return Key{}, fmt.Errorf("the request has %d %s headers; send one", len(values), name)
		case key == "":
			return Key{}, &badKey{name, key, "is empty; give it a unique value, such as a UUID"}
		case length(key) > maxKeyLength:
			return Key{}, &badKey{name, key, fmt.Sprintf("is %d %s long; the limit is %d", length(key), unit, maxKeyLength)}
		case !isText(key):
			return Key{}, &badKey{name, key, "must be UTF-8 text without control characters"}
		}
		return Key{Value: key}, nil
	}
}

// A badKey is a header's value that cannot be a key.
type badKey struct{ header, value, why string }

func (b *badKey) Error() string { return "the " + b.header + " header " + b.why }

// CheckUUID is a [Dialect.Format] that accepts a hyphenated UUID in either case.
func CheckUUID(key string) error {
	if len(key) != len(uuid.Nil.String()) || uuid.Validate(key) != nil {
		return errors.New("must be a UUID, such as 8e03978e-40d5-43e8-bc93-6894a57f9324")
	}
	return nil
}

// Fingerprint is a [Dialect.Fingerprint] of the method, the path less a trailing slash, the query in
// sorted order, and the body. A JSON body counts in its RFC 8785 form, but with integers kept exact,
// and no body equals {}. Any other body counts byte for byte.
func Fingerprint(r *http.Request, body []byte) string {
	query := r.URL.RawQuery
	if values, err := url.ParseQuery(query); err == nil {
		query = values.Encode()
	}
	digest := sha256.New()
	for _, part := range []string{r.Method, normalPath(r.URL), query} {
		digest.Write([]byte(strconv.Itoa(len(part)) + ":" + part))
	}
	digest.Write(canonical(r.Header.Get("Content-Type"), body))
	return hex.EncodeToString(digest.Sum(nil))
}

// normalPath is the same however a path was escaped, but an escaped slash stays within its segment.
func normalPath(u *url.URL) string {
	if u.RawPath == "" && !strings.ContainsFunc(u.Path, mayNeedEscape) {
		return strings.TrimSuffix(u.Path, "/")
	}
	segments := strings.Split(strings.TrimSuffix(u.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		plain, _ := url.PathUnescape(segment) // EscapedPath is always well formed
		segments[i] = url.PathEscape(plain)
	}
	return strings.Join(segments, "/")
}

// mayNeedEscape is false of the characters that most paths are made of.
func mayNeedEscape(c rune) bool {
	return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '/' && c != '-' && c != '_'
}

func canonical(contentType string, body []byte) []byte {
	if len(body) == 0 {
		return []byte("{}")
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	if mediaType != "application/json" && !strings.HasSuffix(mediaType, "+json") {
		return body
	}
	value := jsontext.Value(bytes.Trim(bom.Trim(body), " \t\r\n")).Clone()
	if len(value) == 0 {
		return []byte("{}")
	}
	// RFC 8785 alone would merge integers above 2^53.
	if value.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return body
	}
	return value
}

// readBody returns the body as it was sent, for the handler, and decompressed, for the dialect.
func readBody(r *http.Request, limit int64) (sent, decoded []byte, err error) {
	if r.Body == nil {
		return nil, nil, nil
	}
	if r.ContentLength > limit {
		return nil, nil, &http.MaxBytesError{Limit: limit}
	}
	sent, err = io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if err == nil && len(sent) == 0 && (r.ContentLength > 0 || len(r.PostForm) > 0) {
		// Taken for empty, any two requests would pass for the same one.
		return nil, nil, errors.New("the server consumed it in front of its idempotency layer")
	}
	if err != nil || len(sent) == 0 || !coding.IsGzip(r.Header.Get("Content-Encoding")) {
		return sent, sent, err
	}
	decoded, err = coding.Gunzip(sent, limit)
	return sent, decoded, err
}

func bodyRefusal(err error) *Refusal {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &Refusal{Outcome: TooLarge, Err: fmt.Errorf("the request body is over the limit of %d bytes", tooLarge.Limit)}
	}
	return &Refusal{Outcome: BadBody, Err: fmt.Errorf("the request body could not be read: %w", err)}
}

func isText(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl)
}

// storable maps any string to a different one for each that every database can index: short, valid
// UTF-8 and without control characters. Most strings map to themselves.
func storable(s string) string {
	const marker = "sha256:"
	if len(s) <= 2*maxKeyLength && isText(s) && !strings.HasPrefix(s, marker) {
		return s
	}
	sum := sha256.Sum256([]byte(s))
	return marker + hex.EncodeToString(sum[:])
}
