package db

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// Replace deletes all that the sandbox holds, and gives it the clock, the operation delay and the limits of another
// reading. Unlike [Tx.Reset] it is done at once, so the same transaction can fill the sandbox again. Transactions of
// requests that began earlier fail with [ErrReset].
func (tx *Tx) Replace(like *Sandbox) error {
	limits, err := json.Marshal(like.Limits)
	if err != nil {
		return err
	}
	s := tx.Sandbox
	for _, t := range tables {
		if err := tx.Exec(fmt.Sprintf("DELETE FROM %s WHERE %s = $1", t.name, t.sandbox), s.ID); err != nil {
			return err
		}
	}
	s.Epoch, s.Writer, s.Limits = s.Epoch+1, "", like.Limits
	s.CreatedAt, s.Frozen, s.Advanced = like.CreatedAt, like.Frozen, like.Advanced
	s.OperationDelay, s.ServerDelay = like.OperationDelay, like.ServerDelay
	tx.Now = s.Now()
	return tx.changeSandbox(`
		UPDATE sandboxes SET epoch = $1, writer = '', created_at = $2, frozen = $3, advanced = $4, operation_delay = $5, limits = $6
		WHERE id = $7`, s.Epoch, s.CreatedAt.UnixMicro(), s.Frozen, s.Advanced.Microseconds(), s.storedDelay(), string(limits), s.ID)
}

// Each runs a query, and calls next once each row has been copied into the columns. Next must run no statement.
func (tx *Tx) Each(query string, args, columns []any, next func()) error {
	rows, err := tx.conn.QueryContext(tx.conn.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return tx.conn.note(err)
		}
		tx.conn.work += workOf(columns)
		next()
	}
	return tx.conn.note(rows.Err())
}

// Insert adds rows to a table of the sandbox, in order. Row appends an item's values for the columns, which are all
// but the sandbox's.
func Insert[T any](tx *Tx, table string, columns []string, items []T, row func(values []any, item *T) []any) error {
	values := []any{tx.Sandbox.ID}
	// A few sizes of statement serve any number of rows, so each is prepared once.
	for _, size := range []int{64, 8, 1} {
		if len(items) < size {
			continue
		}
		query := insertion(table, columns, size)
		for ; len(items) >= size; items = items[size:] {
			values = values[:1]
			for i := range size {
				values = row(values, &items[i])
			}
			if err := tx.Exec(query, values...); err != nil {
				return err
			}
		}
	}
	return nil
}

func insertion(table string, columns []string, rows int) string {
	tuples := make([]string, rows)
	for i := range tuples {
		placeholders := []string{"$1"}
		for column := range columns {
			placeholders = append(placeholders, "$"+strconv.Itoa(2+i*len(columns)+column))
		}
		tuples[i] = "(" + strings.Join(placeholders, ", ") + ")"
	}
	return fmt.Sprintf("INSERT INTO %s (sandbox, %s) VALUES %s", table, strings.Join(columns, ", "), strings.Join(tuples, ", "))
}
