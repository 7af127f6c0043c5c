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
	"gorm.io/gorm/clause"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

type sandboxRow struct {
	Seq        int64 `gorm:"->;primaryKey;autoIncrement:false"`
	ID         string
	Name       string
	Project    string
	Token      string
	Secret     string
	Epoch      int64
	CreatedAt  int64 `gorm:"autoCreateTime:false"`
	ClockStart int64
	Frozen     bool
	Advanced   int64
	// OperationDelay is negative for the server's delay.
	OperationDelay int64
	// Limits is JSON.
	Limits string
	Writer string
	// Emptying is resetting, deleting or empty.
	Emptying string
	// NextDue is no column. It is when the sandbox's next operation falls due, and only [readSandbox] sets it.
	NextDue sql.NullInt64 `gorm:"-"`
}

func (sandboxRow) TableName() string { return "sandboxes" }

func newSandboxRow(s *store.Sandbox) (*sandboxRow, error) {
	limits, err := json.Marshal(s.Limits)
	row := &sandboxRow{
		ID: s.ID, Name: s.Name, Project: s.Project, Token: s.Token, Secret: s.Secret, Epoch: s.Epoch,
		CreatedAt: s.CreatedAt.UnixMicro(), ClockStart: s.ClockStart.UnixMicro(),
		Frozen: s.Frozen, Advanced: s.Advanced.Microseconds(),
		OperationDelay: s.OperationDelay.Microseconds(), Limits: string(limits), Writer: s.Writer,
	}
	if s.ServerDelay {
		row.OperationDelay = -1
	}
	return row, err
}

func (row *sandboxRow) sandbox() (*store.Sandbox, error) {
	s := &store.Sandbox{
		ID: row.ID, Name: row.Name, Project: row.Project, Token: row.Token, Secret: row.Secret, Epoch: row.Epoch,
		CreatedAt:      time.UnixMicro(row.CreatedAt).UTC(),
		ClockStart:     time.UnixMicro(row.ClockStart).UTC(),
		Frozen:         row.Frozen,
		Advanced:       time.Duration(row.Advanced) * time.Microsecond,
		OperationDelay: time.Duration(max(row.OperationDelay, 0)) * time.Microsecond,
		ServerDelay:    row.OperationDelay < 0,
		Writer:         row.Writer,
	}
	return s, json.Unmarshal([]byte(row.Limits), &s.Limits)
}

// nextDue is zero if no operation is running.
func (row *sandboxRow) nextDue() time.Time {
	if !row.NextDue.Valid {
		return time.Time{}
	}
	return time.UnixMicro(row.NextDue.Int64).UTC()
}

func sandboxWithID(c *engine.Conn, id string) *gorm.DB {
	return c.Gorm().Model(&sandboxRow{}).Where(is("id", id))
}

// liveSandboxes leaves out those that are being deleted, which have given up their names too.
func liveSandboxes(c *engine.Conn) *gorm.DB {
	return c.Gorm().Model(&sandboxRow{}).Where("emptying <> ?", deleting)
}

// readSandbox fails with [refusal.ErrNoSandbox] if there is no row.
//
// It is raw SQL because every request runs it at least twice: through GORM, a GET or a replay on a file takes
// a quarter more CPU.
func readSandbox(c *engine.Conn, id string) (*sandboxRow, error) {
	const query = `SELECT name, project, token, secret, epoch, created_at, clock_start, frozen, advanced,
			operation_delay, limits, writer, emptying,
			(SELECT min(due_at) FROM operations WHERE sandbox = $1 AND due_at IS NOT NULL)
		FROM sandboxes WHERE id = $1`
	if !store.IsText(id) {
		return nil, refusal.ErrNoSandbox
	}
	row := &sandboxRow{ID: id}
	found, err := c.Found(c.QueryRow(query, id).Scan(
		&row.Name, &row.Project, &row.Token, &row.Secret, &row.Epoch, &row.CreatedAt, &row.ClockStart, &row.Frozen,
		&row.Advanced, &row.OperationDelay, &row.Limits, &row.Writer, &row.Emptying, &row.NextDue))
	if !found {
		return nil, cmp.Or(err, refusal.ErrNoSandbox)
	}
	return row, nil
}

// SaveSandbox implements [store.Tx].
func (tx *Tx) SaveSandbox(s *store.Sandbox) error {
	row, err := newSandboxRow(s)
	if err != nil {
		return err
	}
	return sandboxWithID(tx.conn, tx.sandbox).
		Select("epoch", "writer", "clock_start", "frozen", "advanced", "operation_delay", "limits").Updates(row).Error
}

// Sandbox implements [store.Database].
func (d *Database) Sandbox(id string) (*store.Sandbox, error) {
	var row *sandboxRow
	err := d.engine.Peek(func(c *engine.Conn) (err error) {
		row, err = readSandbox(c, id)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case row.Emptying == deleting:
		return nil, refusal.ErrNoSandbox
	}
	return row.sandbox()
}

// Sandboxes implements [store.Database].
func (d *Database) Sandboxes(q store.SandboxQuery) (listed []store.ListedSandbox, err error) {
	if !store.IsText(q.Start) {
		return nil, nil
	}
	err = d.engine.Peek(func(c *engine.Conn) error {
		query := liveSandboxes(c)
		if q.Name != "" {
			query = query.Where(is("name", q.Name))
		}
		if q.Start != "" {
			n := utf8.RuneCountInString(q.Start)
			query = query.Where("? IN (substr(id, 1, ?), substr(project, 1, ?), lower(substr(name, 1, ?)))", q.Start, n, n, n)
		}
		return within(query, q.Window).Find(&listed).Error
	})
	return listed, err
}

// SandboxesHolding implements [store.Database].
func (d *Database) SandboxesHolding(ids []string, q store.ResourceQuery, limit int) (holders []string, err error) {
	err = d.engine.Read(func(c *engine.Conn) error {
		// Every index starts with the sandbox.
		inAnySandbox := func(model any) *gorm.DB {
			return c.Gorm().Model(model).Where("sandbox IN (?)", liveSandboxes(c).Select("id"))
		}
		queries := []*gorm.DB{
			inAnySandbox(&resourceRow{}).Where(isAny("id", ids)),
			inAnySandbox(&operationRow{}).Where(isAny("id", ids)),
			matching(c, inAnySandbox(&resourceRow{}), q),
		}
		for _, query := range queries {
			var some []string
			if err := query.Distinct().Limit(limit).Pluck("sandbox", &some).Error; err != nil {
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
	row, err := newSandboxRow(s)
	if err != nil {
		return err
	}
	// The default sandbox's lock keeps the count true, and the names unique.
	return d.engine.Write(store.DefaultSandbox, func(c *engine.Conn) error {
		existing, err := count(c.Gorm().Model(&sandboxRow{}))
		if err != nil {
			return err
		}
		if most > 0 && existing >= most {
			return fmt.Errorf("%w (%d)", store.ErrTooManySandboxes, most)
		}
		if s.Name != "" {
			namesakes, err := count(liveSandboxes(c).Where(is("name", s.Name)))
			if namesakes > 0 || err != nil {
				return cmp.Or(err, store.ErrNameTaken)
			}
		}
		return c.Gorm().Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "id"}}, DoNothing: true}).Create(row).Error
	})
}
