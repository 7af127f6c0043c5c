package refusal

import "errors"

// Errors of a transaction that did not run, or did not commit. Package db returns them. They are declared
// here so that they can be turned into a response without linking a database.
var (
	ErrNoSandbox = errors.New("the sandbox does not exist")
	ErrReset     = errors.New("the sandbox was reset while the request was under way")
	ErrFull      = errors.New("the in-memory database has reached --max-memory")
	// ErrStorage wraps every error of the database itself.
	ErrStorage = errors.New("the database failed")
)

// IsGoneOrReset reports whether a transaction did not run because its sandbox was deleted or reset meanwhile.
func IsGoneOrReset(err error) bool { return errors.Is(err, ErrNoSandbox) || errors.Is(err, ErrReset) }
