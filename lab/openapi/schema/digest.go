package schema

import (
	"crypto/sha256"
	"encoding/json"
	"reflect"
	"strconv"
	"unsafe"
)

// This file tells values apart without comparing them in full.

// An identity tells one list or object from all others, even equal ones. It is zero for a scalar, and if it is empty.
type identity struct {
	address unsafe.Pointer // which keeps the value alive, so that no other gets its address
	length  int
}

func identityOf(value any) identity {
	length := len(AsList(value)) + len(AsObject(value))
	if length == 0 {
		return identity{}
	}
	return identity{reflect.ValueOf(value).UnsafePointer(), length}
}

// digest is the same for equal values, and short for a list or an object.
func (c *checker) digest(value any) string {
	if number, ok := value.(json.Number); ok {
		return canonical(number)
	}
	id := identityOf(value)
	if id.length == 0 {
		return string(Encode(value))
	}
	if digest, ok := c.digests[id]; ok {
		return digest
	}
	c.steps += id.length
	var text []byte
	for _, item := range AsList(value) {
		text = append(text, ","+c.digest(item)...)
	}
	for _, name := range namesIn(value) {
		text = append(text, strconv.Quote(name)+c.digest(AsObject(value)[name])...)
	}
	if c.digests == nil {
		c.digests = map[identity]string{}
	}
	sum := sha256.Sum256(text)
	c.digests[id] = "#" + string(sum[:])
	return c.digests[id]
}
