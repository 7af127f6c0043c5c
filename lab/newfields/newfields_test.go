package newfields_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/newfields"
	"github.com/onceplane/onceplane/lab/wire"
)

// An outline takes a new member everywhere but in a member called labels, which is a map.
type outline struct{ isMap bool }

func (outline) Member(name string) newfields.Outline { return outline{isMap: name == "labels"} }
func (outline) Item() newfields.Outline              { return outline{} }
func (o outline) TakesNewMember() bool               { return !o.isMap }

func TestEachObjectButAMapGainsAMemberAndAllElseStays(t *testing.T) {
	added := `,"` + wire.NewMember + `":` + wire.NewValue
	const body = `{"z":9007199254740993,"labels":{"a":"b"},"items":[{"n":1.50NEW}]NEW}`

	got := newfields.Add([]byte(strings.ReplaceAll(body, "NEW", "")), outline{})

	assert.JSONEq(t, strings.ReplaceAll(body, "NEW", added), string(got))
	assert.Regexp(t, `^\{"z":9007199254740993,.*"n":1\.50,`, string(got))
}

func TestAnythingButOneJSONValueIsLeftAsItIs(t *testing.T) {
	for _, body := range []string{"", "<a/>", `{"cut": `, `{} {}`} {
		assert.Equal(t, body, string(newfields.Add([]byte(body), outline{})))
	}
}
