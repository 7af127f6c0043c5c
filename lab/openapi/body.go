package openapi

import (
	"bytes"
	"errors"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

const maxBodyDepth = 100

// accepts finds the body of this type, or else the zero one. One kind of JSON passes for another.
func (op *Operation) accepts(mediaType string) Body {
	return xslices.First(op.Bodies,
		func(b Body) bool { return b.MediaType == mediaType },
		func(b Body) bool { return IsJSON(b.MediaType) && (IsJSON(mediaType) || mediaType == "") },
		func(b Body) bool {
			return isInRange(mediaType, b.MediaType) || mediaType == "" || b.MediaType == binaryType
		})
}

// readBody sets in.Body. It returns an error if the body cannot be read, and a flaw if it does not fit its schema.
func (op *Operation) readBody(in *Input, contentType string, body []byte) (flaw *refusal.FieldError, err error) {
	if len(op.Bodies) == 0 || len(bytes.TrimSpace(body)) == 0 {
		return op.checkNoBody(), nil
	}
	mediaType := mediaTypeOf(contentType)
	declared := op.accepts(mediaType)
	switch {
	case declared.MediaType == "" && declared.Schema == nil:
		return nil, refusal.UnsupportedMediaType.Errorf("The Content-Type is %q, and this operation takes %s.",
			refusal.Excerpt(mediaType), op.Bodies[0].MediaType)
	case declared.isBinary():
		return nil, nil
	case IsJSON(mediaType) || IsJSON(declared.MediaType):
		in.Body, err = schema.Decode(body)
	case mediaType == formType:
		in.Body, err = declared.readURLEncoded(string(body))
	case mediaType == multipartType:
		err = in.readParts(declared, contentType, body)
	default:
		return nil, nil
	}
	if errors.Is(err, schema.ErrTooManyTokens) {
		return nil, refusal.PayloadTooLarge.Errorf("The body %v.", err)
	}
	if err != nil {
		return nil, refusal.BadRequest.Errorf("The body is not valid %s: %v.", refusal.Excerpt(mediaType), err)
	}
	if schema.Depth(in.Body) > maxBodyDepth {
		in.Body = nil
		return nil, refusal.BadRequest.Errorf("The body nests deeper than the limit of %d levels.", maxBodyDepth)
	}
	flaw = op.checkBody(declared, mediaType, in.Body)
	if flaw != nil && flaw.Message == schema.TooCostly {
		return nil, ErrTooCostly
	}
	declared.nestFields(schema.AsObject(in.Body))
	return flaw, nil
}

func (op *Operation) checkBody(declared Body, mediaType string, body any) *refusal.FieldError {
	s := declared.Schema
	isPatch := (mediaType == jsonPatchType || declared.MediaType == jsonPatchType) && schema.AsList(body) != nil
	stores := op.Role == Create || op.Role == Update
	switch {
	case isPatch && !s.Is(schema.Array): // the spec has the object that is patched, or one step, in place of the list
		return nil
	case stores && s.Is(schema.Object) && schema.AsObject(body) == nil && !s.Holds(body): // even if it has no type
		return &refusal.FieldError{Message: "must be an object"}
	}
	return s.Check(body, schema.Request)
}

// checkNoBody lets a missing body pass for an empty object, whose flaw names the member that is required.
func (op *Operation) checkNoBody() *refusal.FieldError {
	if !op.BodyRequired {
		return nil
	}
	flaw := op.Input().Check(schema.Members{}, schema.Request)
	if flaw != nil && !op.Input().Is(schema.Object) {
		return &refusal.FieldError{Message: schema.IsRequired}
	}
	return flaw
}
