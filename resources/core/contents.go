package core

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/refusal"
)

// Contents are a sandbox's resources and running operations, as rows that belong to no sandbox. They never
// change, so they can fill any number of sandboxes, at the same time too.
type Contents struct {
	resources  []resourceRow // oldest first, as are the operations
	operations []operationRow
	refs       []refRow
	ranges     []rangeRow
}

type resourceRow struct {
	id, kind, parent, status, operation, document string
	name, claim                                   []byte
}

type operationRow struct {
	id, status, document string
	listed               bool
	due                  sql.NullInt64
}

type refRow struct {
	target, source, field string
	weak                  bool
}

type rangeRow struct {
	pool      string
	low, high int64
}

// Contents reads the sandbox. It refuses one whose resources take more than so many bytes, before it has read any.
func (tx *Tx) Contents(most int64) (_ *Contents, err error) {
	var size int64
	if _, err := tx.Row("SELECT coalesce(sum(octet_length(document)), 0) FROM resources WHERE sandbox = $1", tx.Sandbox.ID).Scan(&size); err != nil {
		return nil, err
	}
	if size > most {
		return nil, refusal.QuotaExceeded.Errorf("The sandbox's resources take %s, and the limit on a state is %s. Delete some first.",
			humanize.IBytes(uint64(size)), humanize.IBytes(uint64(most)))
	}
	var (
		c       Contents
		sandbox = []any{tx.Sandbox.ID}
		r       resourceRow
		ref     refRow
		taken   rangeRow
	)
	err = cmp.Or(
		tx.Each("SELECT id, type, parent, name, status, claim, operation, document FROM resources WHERE sandbox = $1 ORDER BY seq", sandbox,
			[]any{&r.id, &r.kind, &r.parent, &r.name, &r.status, &r.claim, &r.operation, &r.document}, func() { c.resources = append(c.resources, r) }),
		tx.Each("SELECT target, source, field, weak FROM refs WHERE sandbox = $1", sandbox,
			[]any{&ref.target, &ref.source, &ref.field, &ref.weak}, func() { c.refs = append(c.refs, ref) }),
		tx.Each("SELECT pool, low, high FROM address_ranges WHERE sandbox = $1", sandbox,
			[]any{&taken.pool, &taken.low, &taken.high}, func() { c.ranges = append(c.ranges, taken) }),
	)
	if err != nil {
		return nil, err
	}
	return &c, tx.readOperations(&c)
}

// readOperations adds those that have ended but are still awaited, and then those that are running.
func (tx *Tx) readOperations(c *Contents) error {
	var o operationRow
	read := func(condition string, args ...any) error {
		return tx.Each("SELECT id, listed, status, due_at, document FROM operations WHERE sandbox = $1 AND "+condition, append([]any{tx.Sandbox.ID}, args...),
			[]any{&o.id, &o.listed, &o.status, &o.due, &o.document}, func() { c.operations = append(c.operations, o) })
	}
	for i := range c.resources {
		row := &c.resources[i]
		awaits := tx.cloud.rulesOf(row.kind).awaits
		if awaits == nil || row.operation == "" {
			continue
		}
		r, err := tx.cloud.decode(row)
		if err != nil {
			return err
		}
		for _, id := range awaits(r) {
			if err := read("id = $2 AND due_at IS NULL", id); err != nil {
				return err
			}
		}
	}
	// The subquery makes both databases use the index of what is due, and not go through all that has ended.
	return read("seq IN (SELECT seq FROM operations WHERE sandbox = $1 AND due_at IS NOT NULL) ORDER BY seq")
}

func (c *Cloud) decode(row *resourceRow) (resource, error) {
	definition := c.definitions[row.kind]
	if definition == nil {
		return nil, refusal.InvalidState.Errorf("The sandbox has resources of the type %q, which this server lacks. Start it with the --spec that made them.", row.kind)
	}
	r := definition.storage().blank()
	if err := json.Unmarshal([]byte(row.document), r); err != nil {
		return nil, fmt.Errorf("the stored %s %s: %w", row.kind, row.id, err)
	}
	return r, nil
}

// Fill writes contents into a sandbox that is empty. It checks nothing, and gives each stored secret a new value.
func (c *Cloud) Fill(tx *db.Tx, contents *Contents) error {
	var failure error
	forget := tx.Now.Add(operationLife).UnixMicro()
	err := cmp.Or(
		db.Insert(tx, "resources", []string{"id", "type", "parent", "name", "status", "claim", "operation", "document"}, contents.resources,
			func(values []any, r *resourceRow) []any {
				document, err := c.withNewSecret(tx.Sandbox, r)
				failure = cmp.Or(failure, err)
				var claim any
				if len(r.claim) > 0 {
					claim = r.claim
				}
				return append(values, r.id, r.kind, r.parent, append([]byte{}, r.name...), r.status, claim, r.operation, document)
			}),
		db.Insert(tx, "operations", []string{"id", "listed", "status", "due_at", "forget_at", "document"}, contents.operations,
			func(values []any, o *operationRow) []any {
				return append(values, o.id, o.listed, o.status, o.due, sql.NullInt64{Int64: forget, Valid: !o.due.Valid}, o.document)
			}),
		db.Insert(tx, "refs", []string{"target", "source", "field", "weak"}, contents.refs,
			func(values []any, r *refRow) []any { return append(values, r.target, r.source, r.field, r.weak) }),
		db.Insert(tx, "address_ranges", []string{"pool", "low", "high"}, contents.ranges,
			func(values []any, r *rangeRow) []any { return append(values, r.pool, r.low, r.high) }),
	)
	return cmp.Or(err, failure)
}

// withNewSecret returns a row's document as the sandbox is to have it.
func (c *Cloud) withNewSecret(sandbox *db.Sandbox, row *resourceRow) (string, error) {
	secret := c.rulesOf(row.kind).secret
	if secret == nil {
		return row.document, nil
	}
	r, err := c.decode(row)
	if err != nil {
		return "", err
	}
	*secret(r) = hex.EncodeToString(DeriveSecret(sandbox, rand.Text()))
	document, err := c.definitions[row.kind].storage().encode(r)
	return string(document), err
}
