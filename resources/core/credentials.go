package core

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// Owner is the principal of a sandbox's own credentials.
const Owner = "owner"

// Credentials are a sandbox owner's, for each API. All derive from the token. Each but the Azure key has
// the form PREFIX_SANDBOX_REST, so that it leads to its sandbox without a table.
type Credentials struct {
	Token string
	// AzureAccessKey is in base64.
	AzureAccessKey     string
	ROSAccessKeyID     string
	ROSAccessKeySecret string
	GREMKey            string
}

// NewToken returns an owner's token for a sandbox, whose id must have no underscore.
func NewToken(sandboxID string) string { return "pc_" + sandboxID + "_" + strings.ToLower(rand.Text()) }

// CredentialsOf returns the credentials of a sandbox's owner.
func CredentialsOf(s *db.Sandbox) Credentials {
	return Credentials{
		Token:              s.Token,
		AzureAccessKey:     base64.StdEncoding.EncodeToString(derive(s.Token, "azure")),
		ROSAccessKeyID:     "LTAI_" + s.ID + "_" + hex.EncodeToString(derive(s.Token, "ros id")[:4]),
		ROSAccessKeySecret: hex.EncodeToString(derive(s.Token, "ros secret")[:16]),
		GREMKey:            "gsk_" + s.ID + "_" + hex.EncodeToString(derive(s.Token, "grem")[:16]),
	}
}

// SandboxOf returns the sandbox that a credential claims to be of, which the caller must then verify. It
// fails with [refusal.ErrNoSandbox].
func (c *Cloud) SandboxOf(credential string) (*db.Sandbox, error) {
	id := store.DefaultSandbox
	parts := strings.SplitN(credential, "_", 3)
	if len(parts) == 3 && !SameSecret(credential, c.DB.DefaultToken()) {
		id = parts[1]
	}
	return c.DB.Sandbox(id)
}

// SameSecret compares in constant time.
func SameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// DeriveSecret returns 32 bytes that only this sandbox can make, and that are the same for the same purpose.
func DeriveSecret(s *db.Sandbox, purpose string) []byte { return derive(s.Secret, purpose) }

func derive(secret, purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}
