package sqldb

import (
	"fmt"
	"strconv"
	"strings"
)

// insertSizes are how many rows a statement adds. A few sizes serve any number of rows, so each is prepared once.
var insertSizes = [...]int{64, 8, 1}

// An inserter adds rows to one table.
type inserter[R any] struct {
	statements [len(insertSizes)]string
	values     func([]any, *R) []any
}

// newInserter takes a function that appends a row's values for the columns, which are all but the sandbox's.
func newInserter[R any](table string, values func([]any, *R) []any, columns ...string) inserter[R] {
	in := inserter[R]{values: values}
	for i, rows := range insertSizes {
		tuples := make([]string, rows)
		for row := range tuples {
			placeholders := []string{"$1"}
			for column := range columns {
				placeholders = append(placeholders, "$"+strconv.Itoa(2+row*len(columns)+column))
			}
			tuples[row] = "(" + strings.Join(placeholders, ", ") + ")"
		}
		in.statements[i] = fmt.Sprintf("INSERT INTO %s (sandbox, %s) VALUES %s", table, strings.Join(columns, ", "), strings.Join(tuples, ", "))
	}
	return in
}

// insert adds the rows in order.
func (in inserter[R]) insert(tx *Tx, rows ...R) error {
	for i, size := range insertSizes {
		for ; len(rows) >= size; rows = rows[size:] {
			values := append(make([]any, 0, 9*size), tx.sandbox)
			for row := range size {
				values = in.values(values, &rows[row])
			}
			if err := tx.Exec(in.statements[i], values...); err != nil {
				return err
			}
		}
	}
	return nil
}
