package openapi

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// readParts gives a file's field the file's name for its value, so that no file is stored.
func (in *Input) readParts(s *schema.Schema, contentType string, body []byte) error {
	_, parameters, err := mime.ParseMediaType(contentType)
	if err != nil {
		return err
	}
	form := url.Values{}
	parts := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			in.Body = s.FromText(nest(form))
			return nil
		}
		if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		name := part.FileName()
		if name != "" && !s.At(part.FormName()).Is(schema.Object) {
			size := schema.Int(len(content))
			in.Upload = schema.Members{"filename": name, "bytes": size, "size": size}
			content = []byte(name)
		}
		form.Add(part.FormName(), string(content))
	}
}

// maxBrackets is how many brackets of a form's field are read.
const maxBrackets = 16

// nest reads a form's a[b]=c as an object, and a repeated field or a[]=c as a list.
func nest(form url.Values) schema.Members {
	root := schema.Members{}
	for field, values := range form {
		var value any = asValues(values)
		field, isList := strings.CutSuffix(field, "[]")
		if len(values) == 1 && !isList {
			value = values[0]
		}
		names := strings.SplitN(strings.ReplaceAll(field, "]", ""), "[", maxBrackets)
		into := root
		for _, name := range names[:len(names)-1] {
			if schema.AsObject(into[name]) == nil {
				into[name] = schema.Members{}
			}
			into = schema.AsObject(into[name])
		}
		last := names[len(names)-1]
		if schema.AsObject(into[last]) == nil {
			into[last] = value
		}
	}
	return root
}

func asValues(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}
