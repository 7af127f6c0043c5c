package wire

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// NewMember is the member that the fault new_fields adds to objects, and NewValue is its value in JSON.
const (
	NewMember = "onceplane_new_field"
	NewValue  = `"added by the fault new_fields"`
)

func newFields(x *Exchange) {
	x.Fire()
	if x.own.Rest == nil {
		x.own.Body = x.Entry.Operation.AddNewFields(x.own.Status, x.own.Body)
	}
}

// WithoutNewMember returns a request's body without [NewMember]. An API that has gained a member also accepts it,
// so a client may send back an object as it got it. A body that is not JSON is returned as it is.
func WithoutNewMember(body []byte) []byte {
	if !bytes.Contains(body, []byte(NewMember)) {
		return body
	}
	var without bytes.Buffer
	in := jsontext.NewDecoder(bytes.NewReader(body))
	out := jsontext.NewEncoder(&without)
	for {
		token, err := in.ReadToken()
		if errors.Is(err, io.EOF) {
			return without.Bytes()
		}
		kind, length := in.StackIndex(in.StackDepth())
		switch isName := kind == '{' && length%2 == 1; {
		case err != nil:
		case isName && token.String() == NewMember:
			err = in.SkipValue()
		default:
			err = out.WriteToken(token)
		}
		if err != nil {
			return body
		}
	}
}
