package console

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/secret"
)

// longestValue is how many characters of a field are shown.
const longestValue = 4000

// A field is a member of a resource's document. Its value is text, or else indented JSON.
type field struct {
	Name, Value string
	Block       bool
}

// fieldsOf lists a document's members before the one named end, masked and cut short.
func fieldsOf(document []byte, end string) (fields []field) {
	in := jsontext.NewDecoder(bytes.NewReader(document))
	if token, err := in.ReadToken(); err != nil || token.Kind() != '{' {
		return nil
	}
	for in.PeekKind() == '"' {
		token, _ := in.ReadToken() // its error comes again with the value
		name := token.String()
		value, err := in.ReadValue()
		if err != nil || name == end && end != "" {
			break
		}
		fields = append(fields, fieldOf(name, value.Clone()))
	}
	return fields
}

func fieldOf(name string, value jsontext.Value) field {
	_ = value.Indent(jsontext.WithIndent("  ")) // it is valid
	text := string(value)
	label := strconv.Quote(name) + ":"
	text = strings.TrimPrefix(secret.Hide(label+text), secret.Hide(label)) // the name says whether it is a secret
	short := fmt.Sprintf("%.*s", longestValue, text)
	if short != text {
		text = short + "…"
	}
	plain, err := jsontext.AppendUnquote(nil, text)
	if err == nil && len(plain) > 0 {
		text = string(plain)
	}
	return field{Name: name, Value: text, Block: strings.Contains(text, "\n")}
}
