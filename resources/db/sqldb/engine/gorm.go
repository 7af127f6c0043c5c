package engine

import (
	"context"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

func openGorm(dialector gorm.Dialector) (*gorm.DB, error) {
	root, err := gorm.Open(dialector, &gorm.Config{
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
		// PostgreSQL fails a prepared SELECT * once a newer replica has added a column.
		QueryFields: true,
	})
	if err != nil {
		return nil, err
	}
	const name = "onceplane:note_failure"
	return root, errors.Join(
		root.Callback().Query().Register(name, noteFailure),
		root.Callback().Create().Register(name, noteFailure),
		root.Callback().Update().Register(name, noteFailure),
		root.Callback().Delete().Register(name, noteFailure),
	)
}

// noteFailure tells the connection of a failure that only GORM has seen, such as one between two rows.
func noteFailure(db *gorm.DB) {
	if c, ok := db.Statement.ConnPool.(*Conn); ok && db.Error != nil {
		db.Error = c.note(db.Error)
	}
}

// Gorm returns GORM on this connection. Any error fails the transaction, so read with Find: to First and Take,
// a missing row is an error.
func (c *Conn) Gorm() *gorm.DB {
	if c.session == nil {
		// Naming a context makes GORM copy the statement, so that the root keeps its own pool.
		c.session = c.root.Session(&gorm.Session{NewDB: true, SkipHooks: true, Context: context.Background()})
		c.session.Statement.ConnPool = c
	}
	return c.session
}
