package main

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
