package db

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

// The sandbox that always exists, and its project.
const (
	DefaultSandbox = "default"
	DefaultProject = "demo"
)

// Errors of [DB.CreateSandbox].
var (
	ErrTooManySandboxes = errors.New("the limit on sandboxes has been reached")
	ErrNameTaken        = errors.New("another sandbox has the name")
)

// A Sandbox is a reading of one private cloud's row.
type Sandbox struct {
	ID      string
	Project string
	// Name is unique, or empty.
	Name string
	// Token is the owner's credential.
	Token string
	// Secret is random and never leaves the server. The secrets that resources hand out derive from it.
	Secret string
	// Epoch counts resets.
	Epoch int64

	// CreatedAt is in real time, and a copy has its source's. A frozen clock stands there, but for what it is Advanced.
	CreatedAt time.Time
	Frozen    bool
	Advanced  time.Duration

	OperationDelay time.Duration
	// ServerDelay says that OperationDelay is not stored, and follows [Config.DefaultDelay].
	ServerDelay bool
	Limits      Limits

	// Writer names the process whose journal has the sandbox's writes; see [Tx.SetWriter].
	Writer string
}

// Limits are a sandbox's quotas and rate limit. The zero value limits nothing.
type Limits struct {
	Quotas    map[string]int `json:"quotas,omitzero"`
	PerSecond float64        `json:"per_second,omitzero"`
	Burst     int            `json:"burst,omitzero"`
}

// Now reads the sandbox's clock.
func (s *Sandbox) Now() time.Time {
	if s.Frozen {
		return s.CreatedAt.Add(s.Advanced)
	}
	return realNow().Add(s.Advanced)
}

// storedDelay is the column operation_delay, which is negative for the server's.
func (s *Sandbox) storedDelay() int64 {
	if s.ServerDelay {
		return -1
	}
	return s.OperationDelay.Microseconds()
}

// realNow has the precision that the database keeps.
func realNow() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// Sandbox reads a sandbox's row, or fails with [ErrNoSandbox].
func (d *DB) Sandbox(id string) (*Sandbox, error) {
	row := d.cache.get(id)
	if row == nil {
		err := d.engine.peek(func(c *conn) (err error) {
			row, err = d.sandboxRow(c, id)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if row.emptying == deleting {
		return nil, ErrNoSandbox
	}
	return new(row.Sandbox), nil
}

// SandboxNamed is [DB.Sandbox] by name.
func (d *DB) SandboxNamed(name string) (*Sandbox, error) {
	if name == "" || !IsText(name) {
		return nil, ErrNoSandbox
	}
	var id string
	if err := d.Survey(func(tx *Tx) (err error) { id, err = idOfName(tx.conn, name); return err }); err != nil {
		return nil, err
	}
	return d.Sandbox(id)
}

// idOfName is empty if no sandbox has the name. One that is being deleted has given it up.
func idOfName(c *conn, name string) (id string, err error) {
	_, err = c.row("SELECT id FROM sandboxes WHERE name = $1 AND emptying <> $2", name, deleting).Scan(&id)
	return id, err
}

// SandboxIDs lists all sandboxes, oldest first.
func (d *DB) SandboxIDs() (ids []string, err error) {
	err = d.Survey(func(tx *Tx) error {
		return Check(tx.Gorm().Table("sandboxes").Where("emptying <> ?", deleting).Order("seq").Pluck("id", &ids))
	})
	return ids, err
}

// A sandboxRow is a sandbox, and when its next operation falls due.
type sandboxRow struct {
	Sandbox
	emptying string

	// These two change in the cache, so they are only for whoever holds the connection.
	nextDue sql.NullInt64
	written bool // since nextDue was read
}

const nextDueQuery = "SELECT min(due_at) FROM operations WHERE sandbox = $1 AND due_at IS NOT NULL"

// sandboxRow must come before the transaction's first write, since it keeps what it reads.
func (d *DB) sandboxRow(c *conn, id string) (row *sandboxRow, err error) {
	if row = d.cache.get(id); row == nil {
		if row, err = d.loadSandbox(c, id); err == nil {
			d.cache.put(row)
		}
	} else if row.written {
		_, err = c.row(nextDueQuery, id).Scan(&row.nextDue)
		row.written = err != nil
	}
	return row, err
}

func (d *DB) loadSandbox(c *conn, id string) (*sandboxRow, error) {
	if !IsText(id) {
		return nil, ErrNoSandbox
	}
	var (
		s                        = sandboxRow{Sandbox: Sandbox{ID: id}}
		created, advanced, delay int64
		limits                   []byte
	)
	found, err := c.row(`
		SELECT name, project, token, secret, epoch, created_at, frozen, advanced, operation_delay, limits, writer, emptying,
			(`+nextDueQuery+`)
		FROM sandboxes WHERE id = $1`, id,
	).Scan(&s.Name, &s.Project, &s.Token, &s.Secret, &s.Epoch, &created, &s.Frozen, &advanced, &delay, &limits, &s.Writer, &s.emptying, &s.nextDue)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, ErrNoSandbox
	}
	s.CreatedAt = time.UnixMicro(created).UTC()
	s.Advanced, s.OperationDelay = time.Duration(advanced)*time.Microsecond, time.Duration(delay)*time.Microsecond
	if id == DefaultSandbox {
		s.Token = d.cfg.DefaultToken
	}
	if s.ServerDelay = delay < 0; s.ServerDelay {
		s.OperationDelay = d.cfg.DefaultDelay
	}
	if err := json.Unmarshal(limits, &s.Limits); err != nil {
		return nil, err
	}
	return &s, nil
}

// CreateSandbox stores s, after filling in its Secret and CreatedAt, unless its id is taken. If most is
// positive and there are that many sandboxes, it fails with [ErrTooManySandboxes].
func (d *DB) CreateSandbox(s *Sandbox, most int) error {
	limits, err := json.Marshal(s.Limits)
	if err != nil {
		return err
	}
	s.Secret, s.CreatedAt = rand.Text(), realNow()
	// The default sandbox's lock keeps the count true, and the names unique.
	return d.engine.write(DefaultSandbox, func(c *conn) error {
		var count int
		if _, err := c.row("SELECT count(*) FROM sandboxes").Scan(&count); err != nil {
			return err
		}
		if most > 0 && count >= most {
			return fmt.Errorf("%w (%d)", ErrTooManySandboxes, most)
		}
		if s.Name != "" {
			if holder, err := idOfName(c, s.Name); err != nil || holder != "" {
				return cmp.Or(err, ErrNameTaken)
			}
		}
		return c.exec(`
			INSERT INTO sandboxes (id, project, token, secret, epoch, created_at, frozen, advanced, operation_delay, limits, name)
			VALUES ($1, $2, $3, $4, 0, $5, $6, 0, $7, $8, $9) ON CONFLICT (id) DO NOTHING`,
			s.ID, s.Project, s.Token, s.Secret, s.CreatedAt.UnixMicro(), s.Frozen, s.storedDelay(), string(limits), s.Name)
	})
}

// changeSandbox runs a statement that changes the sandbox's own row.
func (tx *Tx) changeSandbox(query string, args ...any) error {
	tx.cache.drop(tx.Sandbox.ID)
	return tx.Exec(query, args...)
}

// Advance moves the sandbox's clock forward. It settles nothing.
func (tx *Tx) Advance(by time.Duration) error {
	tx.Sandbox.Advanced += by
	tx.Now = tx.Sandbox.Now()
	return tx.changeSandbox("UPDATE sandboxes SET advanced = $1 WHERE id = $2", tx.Sandbox.Advanced.Microseconds(), tx.Sandbox.ID)
}

// SetWriter stores [Sandbox.Writer]. It is empty in a sandbox that is new or has been reset.
func (tx *Tx) SetWriter(writer string) error {
	return tx.changeSandbox("UPDATE sandboxes SET writer = $1 WHERE id = $2", writer, tx.Sandbox.ID)
}

// DefaultToken is [Config.DefaultToken].
func (d *DB) DefaultToken() string { return d.cfg.DefaultToken }
