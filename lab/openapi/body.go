package openapi

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"

	deepestBody = 100
)

// IsJSON reports whether a media type is JSON, or a kind of it.
func IsJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}

func mediaTypeOf(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// accepts finds the body of this type. One kind of JSON passes for another.
func (op *Operation) accepts(mediaType string) *Body {
	for _, fits := range []func(Body) bool{
		func(b Body) bool { return b.MediaType == mediaType },
		func(b Body) bool { return IsJSON(b.MediaType) && (IsJSON(mediaType) || mediaType == "") },
		func(b Body) bool {
			prefix, isRange := strings.CutSuffix(strings.TrimPrefix(b.MediaType, "*/"), "*")
			return isRange && strings.HasPrefix(mediaType, prefix) || mediaType == "" || b.MediaType == "application/octet-stream"
		},
	} {
		if i := slices.IndexFunc(op.Bodies, fits); i >= 0 {
			return &op.Bodies[i]
		}
	}
	return nil
}

func (m *Match) readBody(in *Input, contentType string, body []byte) (flaw *refusal.FieldError, err error) {
	if len(m.Bodies) == 0 {
		return nil, nil
	}
	if len(bytes.TrimSpace(body)) == 0 {
		if !m.BodyRequired || m.Input().Check(schema.Members{}, schema.Request) == nil {
			return nil, nil
		}
		if m.Input().Is(schema.Object) {
			return m.Input().Check(schema.Members{}, schema.Request), nil // which names what is missing
		}
		return &refusal.FieldError{Message: "is required"}, nil
	}
	mediaType := mediaTypeOf(contentType)
	declared := m.accepts(mediaType)
	switch {
	case declared == nil:
		return nil, refusal.UnsupportedMediaType.Errorf("The Content-Type is %q, and this operation takes %s.", refusal.Excerpt(mediaType), m.Bodies[0].MediaType)
	case declared.Schema != nil && declared.Schema.Format == "binary":
		return nil, nil
	case IsJSON(mediaType) || IsJSON(declared.MediaType):
		in.Body, err = schema.Decode(body)
	case mediaType == formType:
		var form url.Values
		form, err = url.ParseQuery(strings.TrimSpace(string(body)))
		in.Body = declared.Schema.FromText(nest(form))
	case mediaType == multipartType:
		err = in.readParts(declared.Schema, contentType, body)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, refusal.BadRequest.Errorf("The body is not valid %s: %v.", refusal.Excerpt(mediaType), err)
	}
	if schema.Depth(in.Body) > deepestBody {
		in.Body = nil
		return nil, refusal.BadRequest.Errorf("The body nests deeper than the limit of %d levels.", deepestBody)
	}
	return declared.Schema.Check(in.Body, schema.Request), nil
}

// readParts gives a file's field the file's name for its value, so that no file is stored.
func (in *Input) readParts(s *schema.Schema, contentType string, body []byte) error {
	_, parameters, err := mime.ParseMediaType(contentType)
	if err != nil {
		return err
	}
	form := url.Values{}
	for parts := multipart.NewReader(bytes.NewReader(body), parameters["boundary"]); ; {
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
		if name := part.FileName(); name != "" && !s.At(part.FormName()).Is(schema.Object) {
			size := schema.Int(len(content))
			in.Upload, content = schema.Members{"filename": name, "bytes": size, "size": size}, []byte(name)
		}
		form.Add(part.FormName(), string(content))
	}
}

// deepestField is how many brackets of a form's field are read.
const deepestField = 16

// nest reads a form's a[b]=c as an object, and a repeated field or a[]=c as a list.
func nest(form url.Values) schema.Members {
	root := schema.Members{}
	for field, values := range form {
		var value any = listOf(values)
		field, isList := strings.CutSuffix(field, "[]")
		if len(values) == 1 && !isList {
			value = values[0]
		}
		names, into := strings.SplitN(strings.ReplaceAll(field, "]", ""), "[", deepestField), root
		for _, name := range names[:len(names)-1] {
			if schema.AsObject(into[name]) == nil {
				into[name] = schema.Members{}
			}
			into = schema.AsObject(into[name])
		}
		if last := names[len(names)-1]; schema.AsObject(into[last]) == nil {
			into[last] = value
		}
	}
	return root
}
