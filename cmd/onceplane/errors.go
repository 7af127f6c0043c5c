package main

import (
	"os"

	"github.com/onceplane/onceplane/internal/secret"
)

// An exitError tells kong which code to exit with.
type exitError struct {
	error
	code int
}

func (e exitError) ExitCode() int { return e.code }

// trouble makes an error exit 2, since 1 is a verdict's or a contract's.
func trouble(err error) error {
	if err == nil {
		return nil
	}
	return exitError{err, 2}
}

// A maskedError has no secret in its message, which may quote any argument.
type maskedError struct{ cause error }

func masked(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err}
}

func (e maskedError) Unwrap() error { return e.cause }

func (e maskedError) Error() string {
	secrets := secret.NewMasker()
	secrets.NoteCommand(os.Args)
	return secrets.Hide(e.cause.Error())
}
