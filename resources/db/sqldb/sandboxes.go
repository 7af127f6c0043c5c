package sqldb

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A sandboxRow is a sandbox, and when its next operation falls due.
type sandboxRow struct {
	store.Sandbox
	emptying string
	nextDue  sql.NullInt64
}

func (c *conn) sandboxRow(id string) (*sandboxRow, error) {
	var (
		s                        = sandboxRow{Sandbox: store.Sandbox{ID: id}}
		created, advanced, delay int64
		limits                   []byte
	)
	found, err := c.row(`
		SELECT name, project, token, secret, epoch, created_at, frozen, advanced, operation_delay, limits, writer, emptying,
			(SELECT min(due_at) FROM operations WHERE sandbox = $1 AND due_at IS NOT NULL)
		FROM sandboxes WHERE id = $1`, id,
	).Scan(&s.Name, &s.Project, &s.Token, &s.Secret, &s.Epoch, &created, &s.Frozen, &advanced, &delay, &limits, &s.Writer, &s.emptying, &s.nextDue)
	if !found {
		return nil, cmp.Or(err, refusal.ErrNoSandbox)
	}
	s.CreatedAt, s.Advanced = time.UnixMicro(created).UTC(), time.Duration(advanced)*time.Microsecond
	s.OperationDelay, s.ServerDelay = time.Duration(max(delay, 0))*time.Microsecond, delay < 0
	return &s, json.Unmarshal(limits, &s.Limits)
}

// delayColumn is negative for the server's delay.
func delayColumn(s *store.Sandbox) int64 {
	if s.ServerDelay {
		return -1
	}
	return s.OperationDelay.Microseconds()
}

// Start implements [store.Tx].
func (tx *Tx) Start() (_ *store.Sandbox, nextDue time.Time) {
	if due := tx.start.nextDue; due.Valid {
		nextDue = time.UnixMicro(due.Int64).UTC()
	}
	return new(tx.start.Sandbox), nextDue
}

// SaveSandbox implements [store.Tx].
func (tx *Tx) SaveSandbox(s *store.Sandbox) error {
	limits, err := json.Marshal(s.Limits)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE sandboxes SET epoch = $1, writer = $2, created_at = $3, frozen = $4, advanced = $5, operation_delay = $6, limits = $7
		WHERE id = $8`, s.Epoch, s.Writer, s.CreatedAt.UnixMicro(), s.Frozen, s.Advanced.Microseconds(), delayColumn(s), string(limits), tx.sandbox)
}

// Sandbox implements [store.Database].
func (d *Database) Sandbox(id string) (*store.Sandbox, error) {
	var row *sandboxRow
	err := d.engine.peek(func(c *conn) (err error) {
		row, err = c.sandboxRow(id)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case row.emptying == deleting:
		return nil, refusal.ErrNoSandbox
	}
	return &row.Sandbox, nil
}

// sandboxes leaves out those that are being deleted, which have given up their names too.
func (c *conn) sandboxes() *gorm.DB {
	return c.gorm().Table("sandboxes").Where("emptying <> ?", deleting)
}

// Sandboxes implements [store.Database].
func (d *Database) Sandboxes(q store.SandboxQuery) (listed []store.ListedSandbox, err error) {
	if !store.IsText(q.Start) {
		return nil, nil
	}
	err = d.engine.peek(func(c *conn) error {
		query := c.sandboxes()
		if q.Name != "" {
			query = query.Where(is("name", q.Name))
		}
		if n := utf8.RuneCountInString(q.Start); n > 0 {
			query = query.Where("? IN (substr(id, 1, ?), substr(project, 1, ?), lower(substr(name, 1, ?)))", q.Start, n, n, n)
		}
		return check(within(query, q.Window).Select("seq, id").Find(&listed))
	})
	return listed, err
}

// SandboxesHolding implements [store.Database].
func (d *Database) SandboxesHolding(ids []string, q store.ResourceQuery, limit int) (holders []string, err error) {
	err = d.engine.read(func(c *conn) error {
		// Every index starts with the sandbox.
		in := func(table string) *gorm.DB {
			return c.gorm().Table(table).Where("sandbox IN (?)", c.sandboxes().Select("id"))
		}
		for _, query := range []*gorm.DB{in("resources").Where(isAny("id", ids)), in("operations").Where(isAny("id", ids)), c.matching(in("resources"), q)} {
			var some []string
			if err := check(query.Distinct().Limit(limit).Pluck("sandbox", &some)); err != nil {
				return err
			}
			holders = append(holders, some...)
		}
		return nil
	})
	slices.Sort(holders)
	holders = slices.Compact(holders)
	return holders[:min(limit, len(holders))], err
}

// AddSandbox implements [store.Database].
func (d *Database) AddSandbox(s *store.Sandbox, most int) error {
	limits, err := json.Marshal(s.Limits)
	if err != nil {
		return err
	}
	// The default sandbox's lock keeps the count true, and the names unique.
	return d.engine.write(store.DefaultSandbox, func(c *conn) error {
		var count int
		if _, err := c.row("SELECT count(*) FROM sandboxes").Scan(&count); err != nil {
			return err
		}
		if most > 0 && count >= most {
			return fmt.Errorf("%w (%d)", store.ErrTooManySandboxes, most)
		}
		if s.Name != "" {
			if taken, err := c.row("SELECT 1 FROM sandboxes WHERE name = $1 AND emptying <> $2", s.Name, deleting).Scan(new(int)); taken || err != nil {
				return cmp.Or(err, store.ErrNameTaken)
			}
		}
		return c.exec(`
			INSERT INTO sandboxes (id, project, token, secret, epoch, created_at, frozen, advanced, operation_delay, limits, name)
			VALUES ($1, $2, $3, $4, 0, $5, $6, 0, $7, $8, $9) ON CONFLICT (id) DO NOTHING`,
			s.ID, s.Project, s.Token, s.Secret, s.CreatedAt.UnixMicro(), s.Frozen, delayColumn(s), string(limits), s.Name)
	})
}
