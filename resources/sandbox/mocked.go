package sandbox

import (
	"cmp"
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
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file shows the mock's objects as their API has them. They are all of one type in the database.

// mockOf returns the mock in whose folder a stored path is, or nil.
func (m *Manager) mockOf(stored string) *userapi.API {
	for _, api := range m.userAPIs {
		if !api.IsUpstream() && strings.HasPrefix(stored+"/", api.Folder+"/") {
			return api
		}
	}
	return nil
}

// collectionsOf is empty if the object is no mock's, or if that one's spec has no place for it.
func (m *Manager) collectionsOf(o *objects.Object) []*openapi.Collection {
	mock := m.mockOf(o.ID)
	if mock == nil {
		return nil
	}
	return mock.Spec.PrimariesOf(strings.TrimPrefix(listOf(o), mock.Folder))
}

// listOf is the path of the object's list, or of the object if it is a singleton.
func listOf(o *objects.Object) string {
	if strings.HasSuffix(o.List, "/") {
		return o.ID
	}
	return o.List
}

// briefOf is [Manager.shownAs], with the object's noun for its type.
func (m *Manager) briefOf(sandbox string, o *objects.Object, secrets *secret.Masker) Brief {
	shown := m.shownAs(o, secrets)
	return Brief{sandbox, strings.ReplaceAll(m.tallyOf(o).Noun, " ", "_"), shown.ID, shown.Name, shown.Status}
}

// shownAs has the object's own status, if it has one. It is masked.
func (m *Manager) shownAs(o *objects.Object, secrets *secret.Masker) api.Resource {
	shown := o.Resource
	shown.ID = secret.HideID(o.ID)
	shown.Name = secrets.Hide(o.Name)
	shown.Status = refusal.Excerpt(secrets.Hide(cmp.Or(m.ownStatus(o), o.Status)))
	return shown
}

// ownStatus is empty if the object has no word for one.
func (m *Manager) ownStatus(o *objects.Object) string {
	names := []string{"status", "state"}
	collections := m.collectionsOf(o)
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

// secretsOf returns a masker that knows what the sandbox's journal does.
func (m *Manager) secretsOf(sandbox string) *secret.Masker {
	m.mu.RLock()
	part := m.locals[sandbox]
	m.mu.RUnlock()
	secrets := secret.NewMasker()
	if part != nil {
		secrets.Note(part.slot.secrets()...)
	}
	return secrets
}

// storedID returns the id of the object that is shown under this one.
func storedID(tx *core.Tx, shown string) (string, error) {
	if !strings.Contains(shown, secret.Mask) {
		return shown, nil
	}
	all, err := tx.Store.Briefs(storedObjects())
	for _, o := range all {
		if secret.HideID(o.ID) == shown {
			return o.ID, err
		}
	}
	return shown, err
}

// A MockList is a list of the mock that has objects.
type MockList struct {
	Path  string
	Count int
}

// MockLists returns the first [core.MaxTally] by their paths.
func (s *Sandbox) MockLists() ([]MockList, error) {
	return readValue(s, func(tx *core.Tx) (lists []MockList, err error) {
		query := storedObjects()
		query.ParentNotLike = store.Pattern{"", "/"} // that of a singleton
		counts, err := tx.Store.CountByParent(query, core.MaxTally)
		for _, c := range counts {
			lists = append(lists, MockList{secret.HideID(c.Parent), c.Count})
		}
		return lists, err
	})
}

// mockCollection returns nil if the name is none of the mock's. It is a list's path, with or without the spec's base,
// or its last word, which stands for every list that ends so. So a mock's volumes hide our own, which volume still names.
func (s *Sandbox) mockCollection(tx *core.Tx, name string, q core.Query) (*core.Page[api.Resource], error) {
	mocks := s.manager.userAPIs.Mocks()
	query := storedObjects()
	endsInName := func(c *openapi.Collection) bool { return !c.Singleton && path.Base(c.Primary.Tail) == name }
	hasList := func(mock *userapi.API) bool { return slices.ContainsFunc(mock.Spec.Collections, endsInName) }
	switch {
	case name == s.manager.CollectionOf(objects.Kind.Type):
	case !mayBeID(name) || len(mocks) == 0:
		return nil, nil
	case strings.HasPrefix(name, "/"):
		list, err := s.manager.storedList(name)
		if err != nil {
			return nil, err
		}
		query.Parent = &list
	case slices.ContainsFunc(mocks, hasList):
		query.ParentLike = store.Pattern{"", "/" + name}
	default:
		return nil, nil
	}
	stored, err := core.NewPage[objects.Object](q, core.OldestFirst)
	if err == nil {
		err = stored.Take(tx.Store.ResourceDocuments(query.In(stored.Window())))
	}
	if err != nil {
		return nil, err
	}
	page := &core.Page[api.Resource]{NextCursor: stored.NextCursor}
	secrets := s.manager.secretsOf(s.ID)
	for i := range stored.Items {
		page.Items = append(page.Items, s.manager.shownAs(&stored.Items[i], secrets))
	}
	return page, nil
}

// storedList takes the path of a list, with or without its spec's base. Where there are several mocks, the path
// starts with the folder of one.
func (m *Manager) storedList(name string) (string, error) {
	mock := m.mockOf(name)
	if mock != nil {
		list := strings.TrimPrefix(strings.TrimSuffix(name, "/"), mock.Folder)
		for _, list := range []string{list, strings.TrimPrefix(list, mock.Spec.BasePath)} {
			if mock.Spec.PrimariesOf(list) != nil {
				return mock.Folder + list, nil
			}
		}
	}
	return "", refusal.Invalidf("collection", "%s", m.unknownList(name))
}

func (m *Manager) unknownList(name string) string {
	var known []string
	for _, mock := range m.userAPIs.Mocks() {
		for _, list := range mock.Spec.Lists() {
			known = append(known, mock.Folder+list)
		}
	}
	return suggest.Unknown("list in the spec", name, known)
}
