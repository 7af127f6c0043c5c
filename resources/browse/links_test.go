package browse

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/objects"
)

func newObject(path, noun, value string) object {
	stored := &objects.Object{Resource: api.Resource{ID: path}}
	return object{Object: stored, brief: Brief{Type: noun}, values: valuesIn([]byte(value))}
}

func TestAShortIDLinksOnlyFromAMemberNamedAfterItsTarget(t *testing.T) {
	pet := newObject("/pets/7", "pet", `{}`)
	for value, want := range map[string]string{
		`{"petId": 7}`:                  "petId",
		`{"owner": {"pet_ids": ["7"]}}`: "owner.pet_ids",
		`{"pets": [{"id": 7}]}`:         "pets.id",
		`{"carpet": 7, "petCount": 7}`:  "",
		`{"7": "pet"}`:                  "",
	} {
		field, refers := newObject("/orders/1", "order", value).refersTo(pet)
		assert.Equal(t, want, field, value)
		assert.Equal(t, want != "", refers, value)
	}
}

func TestADistinctIDLinksFromAnyMember(t *testing.T) {
	field, _ := newObject("/orders/1", "order", `{"for": "pet_8f3k2a"}`).refersTo(newObject("/pets/pet_8f3k2a", "pet", `{}`))
	assert.Equal(t, "for", field)
}

func TestIDsAreTakenOnlyFromFieldsNamedLikeOne(t *testing.T) {
	got := idsIn([]byte(`{"name": "a", "subnet_id": "b", "volume_ids": ["c", "d"], "image_id": null, "note": "flavor_id"}`))
	assert.Equal(t, map[string]string{"b": "subnet_id", "c": "volume_ids", "d": "volume_ids"}, got)
}
