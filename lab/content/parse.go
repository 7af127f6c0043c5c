package content

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"mime"
	"strings"

	"github.com/onceplane/onceplane/internal/bom"
)

// MaxParsed is how much of a body [Read] parses, unless it is multipart.
const MaxParsed = 1 << 20

// A tree ends at these limits.
const (
	maxDepth  = 64
	maxValues = 100_000
)

var (
	errTooComplex    = errors.New("the document is too long or too deep")
	errUnknownFormat = errors.New("the body is of no known format")
)

// Parse reads a body that is decompressed. The tree is never nil. With an error, as for a body that was cut short,
// it has the values that came whole before the fault.
func Parse(contentType string, body []byte) (*Node, error) {
	mediaType, boundary := parseType(contentType)
	if boundary != "" {
		root, err := parseMultipart(bytes.NewReader(body), boundary)
		locateParts(root, body, boundary)
		return root, err
	}
	if strings.Contains(mediaType, "cbor") {
		return parseCBOR(body)
	}
	text := bom.Decode(body)
	switch mediaType {
	case "text/event-stream":
		return parseEvents(text)
	case "application/graphql":
		return &Node{Value: string(text)}, nil
	}
	root, err := new(parser).document(text)
	if errors.Is(err, errUnknownFormat) && mediaType == "application/x-www-form-urlencoded" {
		return parseForm(string(text))
	}
	return root, err
}

// Read is [Parse] for a body of any length. If the tree does not hold all of it, it also returns a digest of the bytes.
func Read(contentType string, body io.Reader) (root *Node, digest []byte) {
	hash := sha256.New()
	body = io.TeeReader(body, hash)
	root, err := readStart(contentType, body)
	if err == nil {
		return root, nil
	}
	_, _ = io.Copy(io.Discard, body) // a body that breaks off counts as far as it goes
	return root, hash.Sum(nil)
}

func readStart(contentType string, body io.Reader) (*Node, error) {
	_, boundary := parseType(contentType)
	if boundary != "" {
		return parseMultipart(body, boundary)
	}
	start, _ := io.ReadAll(io.LimitReader(body, MaxParsed+1))
	root, err := Parse(contentType, start)
	if len(start) > MaxParsed {
		return root, errTooComplex
	}
	return root, err
}

// parseType returns a boundary only for a multipart type.
func parseType(contentType string) (mediaType, boundary string) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	if !strings.HasPrefix(mediaType, "multipart/") {
		return mediaType, ""
	}
	return mediaType, parameters["boundary"]
}

// A parser counts the values of one body.
type parser struct{ values int }

// admit counts one more value, at that depth.
func (p *parser) admit(depth int) error {
	p.values++
	if p.values > maxValues || depth > maxDepth {
		return errTooComplex
	}
	return nil
}

// document goes by the first character, since Content-Type is often wrong: curl -d calls JSON a form.
func (p *parser) document(text []byte) (*Node, error) {
	start := bytes.TrimSpace(text)
	switch {
	case len(start) == 0:
		return &Node{}, nil
	case start[0] == '{' || start[0] == '[':
		return p.json(text)
	case start[0] == '<':
		return p.xml(text)
	}
	return &Node{}, errUnknownFormat
}
