// Package newfields does the work of the fault new_fields, for our specs and for a user's.
package newfields

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/lab/wire"
)

// An Outline is what a spec says of one value. That of a value which the spec does not describe takes no new member.
type Outline interface {
	Member(name string) Outline
	Item() Outline
	// TakesNewMember is true of an object that could gain a member in a later version of the API. It is false of a
	// map, in which a new member would be data.
	TakesNewMember() bool
}

// Add gives [wire.NewMember] to each object of a body that takes it. Anything but JSON is returned as it is.
func Add(body []byte, outline Outline) []byte {
	var changed bytes.Buffer
	c := copier{jsontext.NewDecoder(bytes.NewReader(body)), jsontext.NewEncoder(&changed)}
	if !jsontext.Value(body).IsValid() || c.value(outline) != nil {
		return body
	}
	return changed.Bytes()
}

// A copier copies JSON, and adds the new member on the way.
type copier struct {
	in  *jsontext.Decoder
	out *jsontext.Encoder
}

func (c copier) value(outline Outline) error {
	kind := c.in.PeekKind()
	_, err := c.token()
	switch {
	case err != nil:
		return err
	case kind == '[':
		return c.items(outline.Item())
	case kind == '{':
		return c.members(outline)
	}
	return nil
}

func (c copier) items(outline Outline) error {
	for c.in.PeekKind() != ']' {
		if err := c.value(outline); err != nil {
			return err
		}
	}
	_, err := c.token()
	return err
}

func (c copier) members(outline Outline) error {
	for c.in.PeekKind() != '}' {
		name, err := c.token()
		if err != nil {
			return err
		}
		if err := c.value(outline.Member(name.String())); err != nil {
			return err
		}
	}
	if outline.TakesNewMember() {
		err := cmp.Or(c.out.WriteToken(jsontext.String(wire.NewMember)), c.out.WriteValue(jsontext.Value(wire.NewValue)))
		if err != nil {
			return err
		}
	}
	_, err := c.token()
	return err
}

// token copies one, which is good until the next is read.
func (c copier) token() (jsontext.Token, error) {
	token, err := c.in.ReadToken()
	if err != nil {
		return token, err
	}
	return token, c.out.WriteToken(token)
}
