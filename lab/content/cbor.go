package content

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/fxamacker/cbor/v2"
)

var cborMode, _ = cbor.DecOptions{ // the options are valid
	DefaultMapType:  reflect.TypeFor[map[string]any](),
	MaxNestedLevels: maxDepth,
}.DecMode()

// parseCBOR gives the tree that the same document has in JSON. Of one that is cut short it keeps nothing.
func parseCBOR(body []byte) (*Node, error) {
	if len(body) == 0 {
		return &Node{}, nil
	}
	var document any
	if err := cborMode.Unmarshal(body, &document); err != nil {
		return &Node{}, err
	}
	p := &parser{}
	root := p.decoded("", document)
	return root, p.admit(0)
}

func (p *parser) decoded(name string, value any) *Node {
	n := &Node{Name: name}
	if p.admit(0) != nil {
		return n
	}
	switch value := value.(type) {
	case map[string]any:
		n.Kind = Object
		for _, member := range slices.Sorted(maps.Keys(value)) {
			n.Children = append(n.Children, p.decoded(member, value[member]))
		}
	case []any:
		n.Kind = Array
		for _, item := range value {
			n.Children = append(n.Children, p.decoded("", item))
		}
	default:
		n.Kind, n.Value = cborScalar(value)
	}
	return n
}

func cborScalar(value any) (Kind, string) {
	switch value := value.(type) {
	case nil:
		return Null, "null"
	case bool:
		return Bool, strconv.FormatBool(value)
	case uint64, int64:
		return Number, fmt.Sprint(value)
	case float64:
		return Number, strconv.FormatFloat(value, 'f', -1, 64)
	case []byte:
		return Text, base64.StdEncoding.EncodeToString(value)
	case time.Time:
		return Text, value.UTC().Format(time.RFC3339Nano)
	default:
		return Text, fmt.Sprint(value)
	}
}
