// Package core is what every resource shares: storage, versions, paging, references, operations and
// their settling. A service describes its resources as a [Kind] or a [Machine] and writes only their
// own rules.
//
// It may import resources/db, resources/api and the idempotency store, and knows nothing of HTTP.
package core

import (
	"cmp"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/resources/db"
)

// A Cloud runs transactions on the resources of all sandboxes. It is safe for concurrent use.
type Cloud struct {
	DB *db.DB
	// Keys holds idempotency records in the transactions of the sandbox that [WithSandbox] names.
	Keys idempotency.AtomicStore

	definitions []Definition
	types       []resourceType // in the order of the definitions
	byName      map[string]resourceType
	quotas      map[string]anyKind
	backlogs    backlogs
	endings     *lru.Cache[string, Changes] // by operation
}

// New returns a cloud that has the given resources.
func New(database *db.DB, definitions ...Definition) (*Cloud, error) {
	c := &Cloud{DB: database, definitions: definitions, byName: map[string]resourceType{}, quotas: map[string]anyKind{}}
	c.endings, _ = lru.New[string, Changes](rememberedEndings) // it fails only for a size under 1
	for _, d := range definitions {
		t := d.definition()
		if _, ok := c.byName[t.typeName()]; ok {
			return nil, fmt.Errorf("two resources have the type %q", t.typeName())
		}
		c.types = append(c.types, t)
		c.byName[t.typeName()] = t
		if t.quotaName() != "" {
			c.quotas[t.quotaName()] = t.anyKind
		}
	}
	c.Keys = keyStore{c}
	return c, nil
}

// Read runs fn on the sandbox as it is now, after settling whatever is due. It must not write.
func (c *Cloud) Read(sandbox *db.Sandbox, fn func(*Tx) error) error {
	due := false
	err := c.DB.Read(sandbox, func(tx *db.Tx) error {
		due = isDue(tx)
		if due {
			return nil
		}
		return fn(c.begin(tx))
	})
	if err != nil || !due {
		return err
	}
	// What was settled is kept even if fn fails, as a read that ends in 404 does.
	var failure error
	err = c.Write(sandbox, func(tx *Tx) error {
		failure = fn(tx)
		return nil
	})
	return cmp.Or(err, failure)
}

// Write settles whatever is due, then runs fn once and commits what it wrote, unless it fails. If more is
// due than fits in one batch, that is committed first, whatever becomes of fn.
func (c *Cloud) Write(sandbox *db.Sandbox, fn func(*Tx) error) error {
	for {
		settled := false
		err := c.DB.Write(sandbox, func(tx *db.Tx) (err error) {
			settled, err = c.settleFirst(tx)
			if err != nil || !settled {
				return err
			}
			return fn(c.begin(tx))
		})
		if err != nil || settled {
			return err
		}
		if err := c.catchUp(sandbox); err != nil {
			return err
		}
	}
}
