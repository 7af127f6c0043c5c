// Package mocked reads the mock's stored objects by their specs. In the database they are all of one type, and
// package objects knows no spec. This package may import that one, and the lab's reader of specs.
package mocked

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/objects"
)

// Mocks are those of the user's APIs that have no upstream.
type Mocks userapi.APIs

// Of returns the mock in whose folder a stored path is, or nil.
func (m Mocks) Of(stored string) *userapi.API {
	for _, mock := range m {
		if strings.HasPrefix(stored+"/", mock.Folder+"/") {
			return mock
		}
	}
	return nil
}

// Collections are those that the object may belong to, the likeliest first. There are none if
// the object is no mock's, or if that one's spec has no place for it.
func (m Mocks) Collections(o *objects.Object) []*openapi.Collection {
	mock := m.Of(o.ID)
	if mock == nil {
		return nil
	}
	return mock.Spec.PrimariesOf(strings.TrimPrefix(ListOf(o), mock.Folder))
}

// ListOf is the path of the object's list, or of the object if it is a singleton.
func ListOf(o *objects.Object) string {
	if strings.HasSuffix(o.List, "/") {
		return o.ID
	}
	return o.List
}

// Show returns an object as a resource, masked. Its status is the one in its value, and empty if that has none.
func (m Mocks) Show(o *objects.Object, secrets *secret.Masker) api.Resource {
	shown := o.Resource
	shown.ID = secret.HideID(o.ID)
	shown.Name = secrets.Hide(o.Name)
	shown.Status = refusal.Excerpt(secrets.Hide(m.ownStatus(o)))
	return shown
}

// ownStatus is empty if the object has no word for one.
func (m Mocks) ownStatus(o *objects.Object) string {
	names := []string{"status", "state"}
	collections := m.Collections(o)
	if collections != nil && collections[0].Lifecycle != nil {
		names = slices.Insert(names, 0, collections[0].Lifecycle.Member)
	}
	var members map[string]jsontext.Value
	_ = json.Unmarshal(o.Value, &members) // it is stored as an object
	for _, name := range names {
		for member, value := range members {
			var word string
			if strings.EqualFold(member, name) && json.Unmarshal(value, &word) == nil && word != "" {
				return word
			}
		}
	}
	return ""
}

// StoredList takes the path of a list, with or without its spec's base. Where there are several mocks, the path
// starts with the folder of one.
func (m Mocks) StoredList(name string) (string, error) {
	mock := m.Of(name)
	if mock != nil {
		given := strings.TrimPrefix(strings.TrimSuffix(name, "/"), mock.Folder)
		for _, list := range []string{given, strings.TrimPrefix(given, mock.Spec.BasePath)} {
			if mock.Spec.PrimariesOf(list) != nil {
				return mock.Folder + list, nil
			}
		}
	}
	return "", refusal.Invalidf("collection", "%s", m.unknownList(name))
}

func (m Mocks) unknownList(name string) string {
	var known []string
	for _, mock := range m {
		for _, list := range mock.Spec.Lists() {
			known = append(known, mock.Folder+list)
		}
	}
	return suggest.Unknown("list in the spec", name, known)
}

// HasListNamed reports whether the path of any list ends in the word.
func (m Mocks) HasListNamed(word string) bool {
	endsInWord := func(c *openapi.Collection) bool { return !c.Singleton && path.Base(c.Primary.Tail) == word }
	return slices.ContainsFunc(m, func(mock *userapi.API) bool {
		return slices.ContainsFunc(mock.Spec.Collections, endsInWord)
	})
}
