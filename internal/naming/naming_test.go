package naming_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/naming"
)

func TestANameGivesItsNoun(t *testing.T) {
	for name, want := range map[string]string{
		"drives": "drive", "sharedDrives": "shared drive", "databases": "database", "policies": "policy", "people": "person",
		"addresses": "address", "status": "status", "media": "media", "SecurityGroups": "security group", "": "object",
	} {
		assert.Equal(t, want, naming.Noun(naming.Words(name)))
	}
}

func TestAnIDIsKnownByItsLastWord(t *testing.T) {
	for member, want := range map[string]string{"id": "", "_id": "", "orderID": "order", "TopicArn": "topic", "call_sid": "call"} {
		owner, isID := naming.IDOwner(member)
		assert.True(t, isID, member)
		assert.Equal(t, want, owner)
	}
	for _, member := range []string{"paid", "fluid", "valid", "id_token", ""} {
		assert.False(t, naming.IsID(member), member)
	}
}
