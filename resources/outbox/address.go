package outbox

import (
	"net/mail"

	"github.com/onceplane/onceplane/internal/refusal"
)

// IsAddress reports whether text is one email address, with no name or brackets.
func IsAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

// CheckAddress refuses a field that is not an address.
func CheckAddress(field, address string) error {
	if !IsAddress(address) {
		return refusal.Invalidf(field, "must be a bare email address, such as ops@example.com")
	}
	return nil
}
