package lab

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/mock/objects"
	"github.com/onceplane/onceplane/resources/core"
)

const (
	// MaxLinks is how many resources a [Detail] lists in each direction.
	MaxLinks = 200
	// mostOperations is how many of a resource's operations it lists, from among the sandbox's latestOperations.
	mostOperations   = 20
	latestOperations = 10_000
)

// A Brief is what it takes to name a resource and link to it.
type Brief struct{ Sandbox, Type, ID, Name, Status string }

const briefColumns = "sandbox, type, id, name, status"

// A Link is a resource at the other end of a reference.
type Link struct {
	Brief
	// Field holds the reference. It is empty between a resource and the one under which it is listed.
	Field string
}

// A Detail is all that a sandbox knows of one id.
type Detail struct {
	// Inspected is nil if there is no such resource. One that has been deleted still has its Operations.
	*core.Inspected
	// Noun is its type or, for one of the mock's objects, what the spec calls it.
	Noun string
	// Undrawn says that a [Topology] never has it.
	Undrawn              bool
	RefersTo, ReferredBy []Link
	// Operations are newest first.
	Operations []api.Operation
}

// Detail looks up a resource of any type.
func (s *Sandbox) Detail(id string) (Detail, error) {
	return survey(s, func(tx *core.Tx) (d Detail, err error) {
		if !mayBeID(id) {
			return d, nil
		}
		if d.Operations, err = operationsOn(tx, id); err != nil {
			return d, err
		}
		if d.Inspected, err = tx.Inspect(id); d.Inspected == nil || err != nil {
			return d, err
		}
		if d.Type == objects.Kind.Type {
			err = s.lab.completeObject(tx, &d)
			return d, err
		}
		d.Noun, d.Undrawn = d.Type, !slices.Contains(topologyTypes, d.Type)
		if d.ReferredBy, err = referrers(tx, id); err != nil {
			return d, err
		}
		d.RefersTo, err = d.targets(tx)
		return d, err
	})
}

// containing is the argument of like for a text anywhere.
func containing(text string) string { return "%" + literally(text) + "%" }

const like = " LIKE ? ESCAPE '!'"

func literally(text string) string {
	return strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(text)
}

func quoted(text string) string {
	inJSON, _ := jsontext.AppendQuote(nil, text) // it mends what is not UTF-8
	return string(inJSON)
}

func operationsOn(tx *core.Tx, id string) ([]api.Operation, error) {
	var all []api.Operation
	for _, listed := range []bool{true, false} { // the index keeps the cloud API's apart from the others
		latest := tx.Gorm().Table("operations").Select("seq, document").Order("seq DESC").Limit(latestOperations).
			Where("sandbox = ? AND listed = ? AND (forget_at IS NULL OR forget_at > ?)", tx.Sandbox.ID, listed, tx.Now.UnixMicro())
		var documents []string
		err := db.Check(tx.Gorm().Table("(?) AS latest", latest).Where("document"+like, containing(`"resource_id":`+quoted(id))).
			Order("seq DESC").Limit(mostOperations).Pluck("document", &documents))
		for _, document := range documents {
			var op api.Operation
			if err = cmp.Or(err, json.Unmarshal([]byte(document), &op)); op.ResourceID == id { // SQLite's LIKE ignores case
				all = append(all, op)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// referrers returns what has a reference to the resource, and what is listed under it.
func referrers(tx *core.Tx, id string) (links []Link, err error) {
	err = db.Check(tx.Gorm().Raw(`
		SELECT r.sandbox, r.type, r.id, r.name, r.status, some_refs.field
		FROM (SELECT source, field FROM refs WHERE sandbox = ? AND target = ? LIMIT ?) AS some_refs CROSS JOIN resources r
		WHERE r.sandbox = ? AND r.id = some_refs.source ORDER BY r.type, r.seq`, tx.Sandbox.ID, id, MaxLinks, tx.Sandbox.ID).Scan(&links))
	if err != nil {
		return nil, err
	}
	var children []Brief
	err = db.Check(tx.Gorm().Table("resources").Select(briefColumns).Limit(MaxLinks).
		Where("sandbox = ? AND type IN ? AND parent = ?", tx.Sandbox.ID, tx.Types(), id).Find(&children))
	for _, child := range children {
		if len(links) < MaxLinks && !linksTo(links, child.ID) {
			links = append(links, Link{Brief: child})
		}
	}
	return links, err
}

func linksTo(links []Link, id string) bool {
	return slices.ContainsFunc(links, func(link Link) bool { return link.ID == id })
}

// targets returns what the resource has a reference to, what it is listed under, and what else its fields name,
// such as the snapshot that a volume came from. A field that only repeats what refers to it is left out.
func (d *Detail) targets(tx *core.Tx) (links []Link, err error) {
	named := idsIn(d.Document)
	for _, ref := range d.Refs {
		named[ref.ID] = ref.Field
	}
	named[d.Parent] = ""
	var stored []Brief
	err = db.Check(tx.Gorm().Table("resources").Select(briefColumns).Order("type, seq").
		Where("sandbox = ? AND id IN ?", tx.Sandbox.ID, slices.Collect(maps.Keys(named))).Find(&stored))
	for _, target := range stored {
		isRef := slices.ContainsFunc(d.Refs, func(ref core.Ref) bool { return ref.ID == target.ID })
		if isRef || target.ID != d.ID && !linksTo(d.ReferredBy, target.ID) {
			links = append(links, Link{target, named[target.ID]})
		}
	}
	for _, ref := range d.Refs {
		if !linksTo(links, ref.ID) { // it is built in, and so has no row
			links = append(links, Link{Brief{Sandbox: tx.Sandbox.ID, Type: ref.Type, ID: ref.ID, Status: core.Active}, ref.Field})
		}
	}
	return links[:min(len(links), MaxLinks)], err
}

// idsIn returns the texts in a document's fields that are named like an id or a list of ids, each with its field's name.
func idsIn(document []byte) map[string]string {
	ids, field := map[string]string{}, ""
	for in := jsontext.NewDecoder(bytes.NewReader(document)); len(ids) < MaxLinks; {
		token, err := in.ReadToken()
		if err != nil {
			break
		}
		switch kind, length := in.StackIndex(in.StackDepth()); {
		case token.Kind() != '"':
		case kind == '{' && length%2 == 1:
			field = token.String()
		case strings.HasSuffix(strings.TrimSuffix(field, "s"), "_id") && mayBeID(token.String()):
			ids[token.String()] = field
		}
	}
	return ids
}
