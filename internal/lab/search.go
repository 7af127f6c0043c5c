package lab

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/mock/objects"
	"github.com/onceplane/onceplane/resources/core"
)

const (
	// MaxFound is how many things of each kind a search returns.
	MaxFound = 50
	// shortestStart is how much of an id it takes to find it by its start.
	shortestStart = 4
	longestID     = 4 << 10
)

func mayBeID(text string) bool { return text != "" && len(text) <= longestID && db.IsText(text) }

// Found is what a text names.
type Found struct {
	Resources  []Brief
	Operations []FoundOperation
	Requests   []FoundRequest
	// Key and Message say that the sandbox has an idempotency key, or a message in its outbox, with that id.
	Key, Message bool
}

// A FoundOperation is one in any sandbox.
type FoundOperation struct {
	api.Operation
	Sandbox string
}

// A FoundRequest is an entry of any sandbox's journal, masked.
type FoundRequest struct {
	journal.Entry
	Sandbox string
}

// Search finds what has the text as its id. In this sandbox it also finds a resource by its name, its IP address
// or the start of its id, and requests by their key. The other sandboxes are searched if this one has nothing.
func (s *Sandbox) Search(text string) (Found, error) {
	if !mayBeID(text) {
		return Found{}, nil
	}
	found, err := survey(s, func(tx *core.Tx) (Found, error) { return s.lab.searchIn(tx, text) })
	found.addRequests(s.ID, s.Journal, journal.Filter{RequestID: strings.ToLower(text)})
	found.addRequests(s.ID, s.Journal, journal.Filter{Key: text})
	if err != nil || found.Any() {
		return found, err
	}
	for id, part := range s.lab.allLocals() {
		found.addRequests(id, part.Journal, journal.Filter{RequestID: strings.ToLower(text)})
	}
	return found, s.lab.cloud.DB.Survey(func(tx *db.Tx) error {
		return s.lab.addByID(&found, tx, text, tx.Gorm().Table("sandboxes").Select("id"))
	})
}

// Any reports whether anything was found.
func (f Found) Any() bool {
	return len(f.Resources)+len(f.Operations)+len(f.Requests) > 0 || f.Key || f.Message
}

func (l *Lab) searchIn(tx *core.Tx, text string) (found Found, err error) {
	own := func() *gorm.DB {
		return tx.Gorm().Table("resources").Where("sandbox = ? AND type <> ?", tx.Sandbox.ID, objects.Kind.Type)
	}
	mocked := func() *gorm.DB { return storedObjects(tx.Tx, tx.Sandbox.ID) }
	if err := l.addByID(&found, tx.Tx, text, tx.Gorm().Table("sandboxes").Select("id").Where("id = ?", tx.Sandbox.ID)); err != nil {
		return found, err
	}
	if builtin, err := tx.Inspect(text); err != nil {
		return found, err
	} else if builtin != nil && builtin.Type != objects.Kind.Type && len(found.Resources) == 0 {
		found.Resources = []Brief{{tx.Sandbox.ID, builtin.Type, builtin.ID, builtin.Name, builtin.Status}}
	}
	if found.Any() {
		return found, nil
	}
	queries := []*gorm.DB{own().Where("name = ?", []byte(text))}
	ofObjects := []*gorm.DB{mocked().Where("name = ?", []byte(text))}
	if len(text) >= shortestStart {
		queries = append(queries, own().Where("id"+like, literally(strings.ToLower(text))+"%"))
		start := "%/" + literally(url.PathEscape(text)) + "%"
		ofObjects = append(ofObjects, mocked().Where("id"+like+" AND id NOT"+like, start, start+"/%"))
	}
	if _, err := netip.ParseAddr(text); err == nil {
		queries = append(queries, own().Where("type IN ? AND document"+like, topologyTypes, containing(quoted(text))))
		ofObjects = append(ofObjects, mocked().Where("document"+like, containing(quoted(text))))
	}
	for _, query := range ofObjects {
		if err := l.addFoundObjects(&found, query); err != nil {
			return found, err
		}
	}
	for _, query := range queries {
		if err := found.addResources(query); err != nil {
			return found, err
		}
	}
	var one int
	found.Key, err = tx.Row("SELECT 1 FROM idempotency_keys WHERE tenant = $1 AND key = $2 LIMIT 1", tx.Sandbox.ID, text).Scan(&one)
	if err == nil {
		found.Message, err = tx.Row("SELECT 1 FROM outbox WHERE sandbox = $1 AND document LIKE $2 ESCAPE '!' LIMIT 1",
			tx.Sandbox.ID, literally(`{"id":`+quoted(text))+"%").Scan(&one)
	}
	return found, err
}

// addByID adds the resources and operations that have the id, as it is or in lower case, in the given sandboxes.
// One of the mock's objects is found by its path, and by the end of that.
func (l *Lab) addByID(f *Found, tx *db.Tx, id string, sandboxes *gorm.DB) error {
	in := func(table string) *gorm.DB {
		return tx.Gorm().Table(table).Where("sandbox IN (?) AND id IN ?", sandboxes, []string{id, strings.ToLower(id)})
	}
	var rows []struct{ Sandbox, Document string }
	err := db.Check(in("operations").Select("sandbox, document").Limit(MaxFound).Find(&rows))
	for _, row := range rows {
		op := FoundOperation{Sandbox: row.Sandbox}
		err = cmp.Or(err, json.Unmarshal([]byte(row.Document), &op.Operation))
		f.Operations = append(f.Operations, op)
	}
	return cmp.Or(err, f.addResources(in("resources").Where("type <> ?", objects.Kind.Type)),
		l.addFoundObjects(f, storedObjects(tx, sandboxes).Where("id = ? OR id"+like, id, "%/"+literally(url.PathEscape(id)))))
}

func (l *Lab) addFoundObjects(f *Found, query *gorm.DB) error {
	all, _, err := l.readObjects(query.Order("seq DESC"), MaxFound)
	for _, o := range all {
		f.add(o.brief)
	}
	return err
}

func (f *Found) add(brief Brief) {
	if len(f.Resources) < MaxFound && !slices.Contains(f.Resources, brief) {
		f.Resources = append(f.Resources, brief)
	}
}

func (f *Found) addResources(query *gorm.DB) error {
	var briefs []Brief
	err := db.Check(query.Select(briefColumns).Order("seq DESC").Limit(MaxFound).Find(&briefs))
	for _, brief := range briefs {
		f.add(brief)
	}
	return err
}

func (f *Found) addRequests(sandbox string, in *journal.Journal, filter journal.Filter) {
	filter.Limit = MaxFound
	for _, e := range in.List(filter) {
		f.Requests = append(f.Requests, FoundRequest{e, sandbox})
	}
}
