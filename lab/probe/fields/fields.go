// Package fields finds the single values in a JSON, XML, form or multipart body, and replaces one of them with
// every other byte left as it was. It imports nothing else of this module.
package fields

import (
	"bytes"
	"encoding/xml"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Field is one value, and where it is.
type Field struct {
	// Path is a JSON Pointer, or like one. Name is its last part that is no index.
	Path, Name string
	Text       string // unescaped

	start, end int
	escape     func(string) string
}

// In returns a copy of the body from which the field was read, with the text as its value.
func (f Field) In(body []byte, text string) []byte {
	return slices.Concat(body[:f.start], []byte(f.escape(text)), body[f.end:])
}

// Read returns the fields in order, as far as the body is well formed.
func Read(contentType string, body []byte) []Field {
	switch start := bytes.TrimSpace(bytes.TrimPrefix(body, bom)); {
	case strings.HasPrefix(contentType, "multipart/"):
		return readMultipart(body)
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("[")): // curl -d calls it a form
		return readJSON(body)
	case bytes.HasPrefix(start, []byte("<")):
		return readXML(body)
	case strings.HasPrefix(contentType, "application/x-www-form-urlencoded"):
		return Form(string(body))
	}
	return nil
}

var bom = []byte("\uFEFF")

func verbatim(text string) string { return text }

var nameInPath = regexp.MustCompile(`([^/.\[\]]*[^/.\[\]\d][^/.\[\]]*)[/.\[\]\d]*$`)

func field(path, text string, start, end int, escape func(string) string) Field {
	f := Field{Path: path, Text: text, start: start, end: end, escape: escape}
	if name := nameInPath.FindStringSubmatch(path); name != nil {
		f.Name = name[1]
	}
	return f
}

func readJSON(body []byte) (all []Field) {
	const deepest = 64
	quote := func(text string) string {
		quoted, _ := jsontext.AppendQuote(nil, text) // it mends invalid UTF-8
		return string(quoted)
	}
	document := bytes.TrimPrefix(body, bom)
	for tokens := jsontext.NewDecoder(bytes.NewReader(document)); tokens.StackDepth() <= deepest; {
		within, read := tokens.StackIndex(tokens.StackDepth())
		if isName := within == '{' && read%2 == 0; isName || !strings.ContainsRune(`"0tf`, rune(tokens.PeekKind())) {
			if _, err := tokens.ReadToken(); err != nil {
				break
			}
			continue
		}
		raw, err := tokens.ReadValue()
		if err != nil {
			break
		}
		text, escape := []byte(raw), verbatim
		if raw.Kind() == '"' {
			text, _ = jsontext.AppendUnquote(nil, raw) // the decoder has checked it
			escape = quote
		}
		end := len(body) - len(document) + int(tokens.InputOffset())
		all = append(all, field(string(tokens.StackPointer()), string(text), end-len(raw), end, escape))
	}
	return all
}

// Form returns the fields of a form or a query.
func Form(encoded string) (all []Field) {
	end := -1
	for pair := range strings.SplitSeq(encoded, "&") {
		end += 1 + len(pair)
		rawName, rawText, hasValue := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		if text, err := url.QueryUnescape(rawText); hasValue && err == nil && nameErr == nil {
			all = append(all, field("/"+name, text, end-len(rawText), end, url.QueryEscape))
		}
	}
	return all
}

func readXML(body []byte) (all []Field) {
	escape := func(text string) string {
		var escaped strings.Builder
		_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
		return escaped.String()
	}
	const deepest = 64
	paths, seen := []string{""}, map[string]int{}
	for tokens := xml.NewDecoder(bytes.NewReader(body)); len(paths) <= deepest; {
		start := int(tokens.InputOffset())
		token, err := tokens.Token()
		if err != nil {
			break
		}
		switch within := paths[len(paths)-1]; token := token.(type) {
		case xml.StartElement:
			path := within + "/" + token.Name.Local
			if seen[path]++; seen[path] > 1 {
				path += "/" + strconv.Itoa(seen[path])
			}
			paths = append(paths, path)
		case xml.EndElement:
			paths = paths[:len(paths)-1]
		case xml.CharData:
			if text := string(bytes.TrimSpace(token)); text != "" {
				all = append(all, field(within, text, start, int(tokens.InputOffset()), escape))
			}
		}
	}
	return all
}

// textPart matches a part of one line that is no file.
var textPart = regexp.MustCompile(`(?i)\ncontent-disposition: *form-data; *name="?([^"\r\n;]+)"?\r\n(?:[^\r\n]+\r\n)*\r\n([^\r\n]*)\r\n--`)

func readMultipart(body []byte) (all []Field) {
	for _, at := range textPart.FindAllSubmatchIndex(body, -1) {
		all = append(all, field("/"+string(body[at[2]:at[3]]), string(body[at[4]:at[5]]), at[4], at[5], verbatim))
	}
	return all
}
