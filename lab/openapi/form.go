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
	"github.com/onceplane/onceplane/lab/openapi/source"
)

var errTooManyFields = errors.New("it has more than the limit of 10,000 fields")

func (b Body) readURLEncoded(body string) (any, error) {
	if _, err := url.QueryUnescape(body); err != nil {
		return nil, err
	}
	return b.readForm(splitFields(strings.TrimSpace(body), "&", queryText))
}

// readParts gives a file's field the file's name for its value, so that no file is stored.
func (in *Input) readParts(b Body, contentType string, body []byte) error {
	_, parameters, err := mime.ParseMediaType(contentType)
	if err != nil {
		return err
	}
	var fields []field
	parts := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) || len(fields) > maxFields {
			in.Body, err = b.readForm(fields)
			return err
		}
		if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		name := part.FileName()
		s := b.Schema.At(part.FormName())
		if name != "" && !s.Is(schema.Object) && !s.Items().Is(schema.Object) {
			size := schema.Int(len(content))
			in.Upload = schema.Members{"filename": name, "bytes": size, "size": size}
			content = []byte(name)
		}
		fields = append(fields, field{part.FormName(), plainText(string(content))})
	}
}

func (b Body) readForm(fields []field) (any, error) {
	if len(fields) > maxFields {
		return nil, errTooManyFields
	}
	s := b.Schema
	declared := b.fields
	if s != nil && (s.Variants != nil || s.Subtypes() != nil) {
		s = s.Picked(nest(fields))
		declared = fieldsOf(s, b.encoding)
	}
	values := map[*Parameter]any{}
	others := nest(readFields(values, declared, fields))
	form := schema.AsObject(s.FromText(others))
	if form == nil { // the schema is no object's
		return s.FromText(others), nil
	}
	for p, value := range values {
		form[p.Name] = value
		if value == "" && p.Schema.Is(schema.Array) && !p.Schema.Holds("") {
			form[p.Name] = []any{}
		}
	}
	return form, nil
}

// fieldsOf returns a form's members as parameters.
func fieldsOf(s *schema.Schema, encoding *source.Node) (fields []*Parameter) {
	for _, p := range s.Members() {
		style := fieldStyle(encoding.Get(p.Name), p.Schema)
		fields = append(fields, &Parameter{Name: p.Name, In: inForm, Schema: p.Schema, style: style})
	}
	return fields
}

// nestFields gives a field that the spec itself calls user[email] or tags[] a second place, where a response has it.
func (b Body) nestFields(form schema.Members) {
	for _, p := range b.fields {
		value, found := form[p.Name]
		if found && strings.Contains(p.Name, "[") {
			into, name := holderOf(form, p.Name)
			into[name] = schema.Or(into[name], value)
		}
	}
}
