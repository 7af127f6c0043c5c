package content

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"mime/multipart"
	"strings"
)

const (
	maxParts    = 10_000
	maxPartName = 1 << 10
	shortField  = 1 << 10
)

// parseMultipart keeps the text of fields, up to MaxParsed in all. Of files and further long fields it keeps a digest.
func parseMultipart(body io.Reader, boundary string) (*Node, error) {
	parts := multipart.NewReader(body, boundary)
	root := &Node{Kind: Form}
	room := MaxParsed
	for len(root.Children) < maxParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one means that the body was cut short
			return root, nil
		}
		if err != nil {
			return root, err
		}
		child, err := readPart(part, room)
		if err != nil {
			return root, err
		}
		room = max(0, room-len(child.Value))
		root.Children = append(root.Children, child)
	}
	return root, errTooComplex
}

func readPart(part *multipart.Part, room int) (*Node, error) {
	name := part.FormName()
	n := &Node{Name: strings.Clone(name[:min(len(name), maxPartName)])}
	hash := sha256.New()
	room = max(room, shortField)
	if part.FileName() == "" {
		text, err := io.ReadAll(io.LimitReader(part, int64(room)+1))
		hash.Write(text)
		if len(text) > shortField && len(text) <= room {
			n.digest = hex.EncodeToString(hash.Sum(nil))
		}
		if len(text) <= room {
			n.Value = string(text)
			return n, err
		}
	}
	_, err := io.Copy(hash, part)
	hash.Write([]byte(part.FileName()))
	n.Kind = Binary
	n.Value = hex.EncodeToString(hash.Sum(nil))
	return n, err
}

// locateParts finds each field's text in the body, which [multipart.Reader] does not tell.
func locateParts(root *Node, body []byte, boundary string) {
	rest := body
	for _, part := range root.Children {
		_, rest, _ = bytes.Cut(rest, []byte("--"+boundary))
		_, rest, _ = bytes.Cut(rest, []byte("\r\n\r\n"))
		if part.Kind == Text && bytes.HasPrefix(rest, []byte(part.Value+"\r\n--"+boundary)) {
			start := len(body) - len(rest)
			part.source = source{start: start, end: start + len(part.Value), escaping: verbatim}
		}
	}
}
