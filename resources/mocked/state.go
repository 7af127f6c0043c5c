package mocked

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file has the mock's objects in a saved state.

// DropSecrets takes out of the objects' documents the secrets that no response shows.
func (m Mocks) DropSecrets(documents []jsontext.Value) error {
	byList := map[string]openapi.Traffic{}
	for i, document := range documents {
		var o objects.Object
		if err := json.Unmarshal(document, &o); err != nil {
			return err
		}
		traffic, ok := byList[ListOf(&o)]
		if !ok {
			traffic = m.trafficOf(&o)
			byList[ListOf(&o)] = traffic
		}
		value, err := schema.Decode(o.Value)
		if err != nil {
			return err
		}
		if !traffic.DropSecrets(value) {
			continue
		}
		o.Value = schema.Encode(value)
		if !bytes.Contains(o.Value, bytes.Trim(schema.Encode(o.Name), `"`)) { // it came from a member that is gone
			o.Name = ""
		}
		documents[i], err = json.Marshal(&o)
		if err != nil {
			return err
		}
	}
	return nil
}

func (m Mocks) trafficOf(o *objects.Object) openapi.Traffic {
	mock := m.Of(o.ID)
	if mock == nil {
		return openapi.Traffic{}
	}
	spec := mock.Spec
	collections := m.Collections(o)
	if collections != nil {
		return spec.TrafficOf(collections[:1])
	}
	return spec.TrafficOf(spec.Collections) // its path has changed, so it may be any of them
}

// Checksum tells whether the objects are as they were exported, whatever has become of the file's layout.
func Checksum(documents []jsontext.Value) string {
	if len(documents) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, document := range documents {
		canonical := document.Clone()
		_ = canonical.Canonicalize() // one that is not valid is refused later
		sum.Write(canonical)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Check holds the document of an object against its spec.
func (m Mocks) Check(document []byte) []refusal.FieldError {
	var o objects.Object
	if json.Unmarshal(document, &o) != nil || o.Status == objects.Removed {
		return nil
	}
	value, _ := schema.Decode(o.Value) // the kind refuses what is no object
	flaws := []refusal.FieldError{{Field: "list", Message: m.unknownList(o.List)}}
	for _, collection := range slices.Backward(m.Collections(&o)) {
		flaws = collection.CheckStored(o.ID, schema.AsObject(value))
		if flaws == nil {
			return nil
		}
		for i := range flaws {
			flaws[i].Field = "value." + flaws[i].Field
		}
	}
	return flaws
}
