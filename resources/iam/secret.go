package iam

import (
	"encoding/hex"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// secretOf is the bearer token of an API token or a key: pc_SANDBOX_ID_MAC. It is derived, so no document
// holds it, and it works only while the resource with that id exists.
func secretOf(sandbox *db.Sandbox, id string) string {
	return "pc_" + sandbox.ID + "_" + id + "_" + hex.EncodeToString(core.DeriveSecret(sandbox, "credential "+id)[:16])
}

// A Caller is whom a bearer token stands for.
type Caller struct {
	// Principal is [core.Owner], or the id of an API token or a service account.
	Principal   string
	Permissions Permissions
	// Expires is when the token stops working, or nil for never.
	Expires *time.Time
}

// UnknownToken is the refusal of a token that this server never gave out.
func UnknownToken() error {
	return refusal.Unauthenticated.Errorf("The token is not known. The server prints the default sandbox's when it starts.")
}

// Authenticate verifies a token that claims to be of the sandbox. Only a genuine one of an API token or a key
// costs a transaction.
func Authenticate(cloud *core.Cloud, sandbox *db.Sandbox, token string) (caller Caller, err error) {
	if core.SameSecret(token, sandbox.Token) {
		return Caller{Principal: core.Owner, Permissions: Permissions{everything}}, nil
	}
	parts := strings.SplitN(token, "_", 4)
	if len(parts) < 4 || !core.SameSecret(token, secretOf(sandbox, parts[2])) {
		return caller, UnknownToken()
	}
	err = cloud.Read(sandbox, func(tx *core.Tx) error {
		if caller.Principal, caller.Expires, err = holderOf(tx, parts[2]); err != nil {
			return err
		}
		expires := caller.Expires
		if expires != nil && !tx.Now.Before(*expires) {
			return refusal.Unauthenticated.Errorf("The token expired at %s. Create another.", expires.Format(time.RFC3339))
		}
		caller.Permissions, err = permissionsOf(tx, caller.Principal)
		return err
	})
	return caller, err
}

func holderOf(tx *core.Tx, credentialID string) (principal string, expires *time.Time, err error) {
	token, err := APITokens.Find(tx, credentialID)
	if err != nil {
		return "", nil, err
	}
	if token != nil {
		return token.ID, token.ExpiresAt, nil
	}
	key, err := Keys.Find(tx, credentialID)
	if err != nil {
		return "", nil, err
	}
	if key == nil {
		return "", nil, refusal.Unauthenticated.Errorf("The token has been deleted. Create another.")
	}
	return key.ServiceAccountID, key.ExpiresAt, nil
}

// expiry checks an expires_at, and puts it in UTC. No credential outlives the one that makes it.
func expiry(tx *core.Tx, at *time.Time) (*time.Time, error) {
	latest := tx.Request.CredentialExpires
	if at == nil {
		return latest, nil
	}
	if latest != nil && at.After(*latest) {
		return nil, refusal.Invalidf("expires_at", "must be no later than %s, when the token that makes this call expires",
			latest.Format(time.RFC3339Nano))
	}
	if !at.After(tx.Now) || at.UTC().Year() > 9999 {
		return nil, refusal.Invalidf("expires_at", "must be after the sandbox's present time, %s, and before the year 10000",
			tx.Now.Format(time.RFC3339))
	}
	return new(at.UTC()), nil
}
