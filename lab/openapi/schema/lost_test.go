package schema

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const shown = `
A:
  properties:
    title: {type: string, maxLength: 3}
    price: {type: string}
    state: {type: string, enum: [OPEN]}
    owner: {type: object, properties: {id: {type: integer}, age: {type: integer, maximum: 99}}}
    sizes: {type: array, items: {type: integer}}
    secret: {type: integer, writeOnly: true}
    labels: {additionalProperties: {type: integer}}
    next: {$ref: "#/A"}`

func TestAValueThatIsReplacedOrDroppedIsLost(t *testing.T) {
	t.Parallel()
	s := read(t, shown)
	for sent, want := range map[string]string{
		`{"title": "tea", "price": 1.5, "state": "open", "owner": 7, "sizes": [1, null, "2"]}`: "",
		`{"secret": "x", "unknown": 1, "state": "", "owner": {"unknown": 1}, "sizes": []}`:     "",
		`{"title": "coffee", "state": "shut", "price": {"cents": 1}}`:                          "price state title",
		`{"owner": {"age": 100}, "sizes": [1, "big"], "labels": {"a": "b"}}`:                   "labels.a owner.age sizes",
		`{"next": {"next": {"owner": "Ann"}}}`:                                                 "next.next.owner",
	} {
		given := AsObject(decode(t, sent))
		assert.Equal(t, want, strings.Join(s.Lost(given, AsObject(Filler{}.Fill(s, given, nil))), " "), sent)
	}
}

func TestAMemberIsNarrowerIfARequestMaySendMore(t *testing.T) {
	t.Parallel()
	s := read(t, shown)
	assert.Empty(t, s.Narrower(read(t, shown)))
	for members, want := range map[string]string{
		`title: {enum: [tea]}, secret: {type: string}, price: {readOnly: true}, unknown: {}`: "",
		`title: {type: string}, price: {anyOf: [type: string, type: number]}`:                "title price",
		`state: {enum: [OPEN, SHUT]}, sizes: {items: {type: number}}`:                        "state sizes",
		`owner: {properties: {age: {type: integer, maximum: 100}}}`:                          "owner",
	} {
		assert.Equal(t, want, strings.Join(s.Narrower(read(t, "A: {properties: {"+members+"}}")), " "), members)
	}
}
