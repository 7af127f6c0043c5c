package core

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// Contents are a sandbox's resources and running operations, as rows that belong to no sandbox. They never
// change, so they can fill any number of sandboxes, at the same time too.
type Contents struct{ rows store.Contents }

// Contents reads the sandbox. It refuses one whose resources take more than so many bytes, before it has read any.
func (tx *Tx) Contents(most int64) (*Contents, error) {
	size, err := tx.Store.ResourceBytes()
	if err != nil {
		return nil, err
	}
	if size > most {
		return nil, refusal.QuotaExceeded.Errorf(
			"The sandbox's resources take %s, and the limit on a state is %s. Delete some first.",
			humanize.IBytes(uint64(size)), humanize.IBytes(uint64(most)))
	}
	rows, err := tx.Store.Export()
	if err != nil {
		return nil, err
	}
	ended, err := tx.endedButAwaited(rows.Resources)
	rows.Operations = append(ended, rows.Operations...)
	return &Contents{rows}, err
}

// endedButAwaited returns the operations whose end one of the resources has yet to see.
func (tx *Tx) endedButAwaited(resources []store.Resource) (ended []store.Operation, _ error) {
	for i := range resources {
		row := &resources[i]
		awaits := tx.cloud.byName[row.Type].awaits
		if awaits == nil || row.Operation == "" {
			continue
		}
		r, err := tx.cloud.decode(row)
		if err != nil {
			return nil, err
		}
		for _, id := range awaits(r) {
			o, found, err := tx.Store.Operation(id)
			if err != nil {
				return nil, err
			}
			if found && !o.Running {
				ended = append(ended, o)
			}
		}
	}
	return ended, nil
}

func (c *Cloud) decode(row *store.Resource) (resource, error) {
	t, ok := c.byName[row.Type]
	if !ok {
		return nil, refusal.InvalidState.Errorf(
			"The sandbox has resources of the type %q, which this server lacks. Start it with the --spec that made them.",
			row.Type)
	}
	r := t.blank()
	if err := json.Unmarshal(row.Document, r); err != nil {
		return nil, fmt.Errorf("the stored %s %s: %w", row.Type, row.ID, err)
	}
	return r, nil
}

// Fill writes contents into a sandbox that is empty. It checks nothing, and gives each stored secret a new value.
func (c *Cloud) Fill(tx *db.Tx, contents *Contents) (err error) {
	rows := contents.rows
	rows.Resources = slices.Clone(rows.Resources)
	rows.Operations = slices.Clone(rows.Operations)
	for i := range rows.Resources {
		row := &rows.Resources[i]
		if c.byName[row.Type].secret == nil {
			continue
		}
		row.Document, err = c.withSecret(row, hex.EncodeToString(DeriveSecret(tx.Sandbox, rand.Text())))
		if err != nil {
			return err
		}
	}
	for i := range rows.Operations {
		if !rows.Operations[i].Running {
			rows.Operations[i].At = tx.Now.Add(operationLife).UnixMicro()
		}
	}
	return tx.Store.Import(rows)
}

// withSecret encodes a row's resource anew, with this secret if its type holds one.
func (c *Cloud) withSecret(row *store.Resource, secret string) ([]byte, error) {
	r, err := c.decode(row)
	if err != nil {
		return nil, err
	}
	t := c.byName[row.Type]
	if t.secret != nil {
		*t.secret(r) = secret
	}
	return t.encode(r)
}
