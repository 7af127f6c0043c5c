package outbox

import (
	"net/mail"

	"github.com/onceplane/onceplane/resources/core"
)

// CheckAddress refuses a field that is not one bare email address.
func CheckAddress(field, address string) error {
	if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address {
		return core.Invalidf(field, "must be a bare email address, such as ops@example.com")
	}
	return nil
}
