package browse

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

const (
	// maxRead bounds the bytes of objects that one page of the console reads.
	maxRead = 16 << 20
	// maxValues is how many of an object's values are looked at.
	maxValues = 1000
	// maxMembers is how many members with the same value are.
	maxMembers = 20
)

// An object is one of the mock's, with its values by their text, each with the names of the members that have it.
type object struct {
	*objects.Object
	brief  Brief        // its Type is its noun
	mock   *userapi.API // may be nil
	values map[string][]string
}

// storedObjects picks those that have not been deleted.
func storedObjects() store.ResourceQuery {
	return store.ResourceQuery{Type: objects.Kind.Type, NotStatus: objects.Removed}
}

func objectsWithIDs(ids ...string) store.ResourceQuery {
	query := storedObjects()
	query.IDs = ids
	return query
}

// readObjects returns the first so many of a query, or fewer if they are large, and whether there are more.
func (r reader) readObjects(query store.ResourceQuery, most int) (all []object, more bool, err error) {
	query.Limit = most + 1
	query.MostBytes = maxRead
	rows, err := r.tx.Store.ResourceDocuments(query)
	secrets := r.sandbox.Secrets()
	for size := 0; len(all) < min(most, len(rows)) && size < maxRead; {
		document := rows[len(all)].JSON
		o := new(objects.Object)
		err = cmp.Or(err, json.Unmarshal(document, o))
		size += len(document)
		shown := r.mocks.Show(o, secrets)
		noun := strings.ReplaceAll(r.tallyOf(o).Noun, " ", "_")
		brief := Brief{r.sandbox.ID, noun, shown.ID, shown.Name, shown.Status}
		all = append(all, object{o, brief, r.mocks.Of(o.ID), valuesIn(o.Value)})
	}
	return all, len(all) < len(rows), err
}

func valuesIn(value []byte) map[string][]string {
	values := map[string][]string{}
	for in := jsontext.NewDecoder(bytes.NewReader(value)); len(values) < maxValues; {
		token, err := in.ReadToken()
		if err != nil {
			break
		}
		kind, length := in.StackIndex(in.StackDepth())
		isName := kind == '{' && length%2 == 1
		if isName || token.Kind() != '"' && token.Kind() != '0' || len(token.String()) > objects.MaxPath {
			continue
		}
		text := token.String()
		names := slices.DeleteFunc(slices.Collect(in.StackPointer().Tokens()), func(name string) bool {
			return strings.Trim(name, digits) == ""
		})
		field := strings.Join(names, ".")
		if len(values[text]) < maxMembers && !slices.Contains(values[text], field) {
			values[text] = append(values[text], field)
		}
	}
	return values
}

// OwnID is the id by which a client knows one of the mock's objects: the end of its path.
func OwnID(id string) string {
	own, _ := url.PathUnescape(path.Base(id)) // empty only in a state that was edited
	return own
}

// storedID returns the id of the object that is shown under this one.
func (r reader) storedID(shown string) (string, error) {
	if !strings.Contains(shown, secret.Mask) {
		return shown, nil
	}
	all, err := r.tx.Store.Briefs(storedObjects())
	for _, o := range all {
		if secret.HideID(o.ID) == shown {
			return o.ID, err
		}
	}
	return shown, err
}

// isActionOrJob is true of an action or a job, which the picture leaves out as it does our own operations.
func (b Browser) isActionOrJob(o object) bool {
	collections := b.mocks.Collections(o.Object)
	return collections != nil && collections[0].HoldsJobs
}
