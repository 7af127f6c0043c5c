package iam

import (
	"cmp"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

const (
	serviceAccountType = "service_account"
	maxKeys            = 1000 // of an account
)

// ServiceAccounts are principals for programs. Their keys and assignments go with them.
var ServiceAccounts = &core.Kind[api.ServiceAccount]{
	Type:  serviceAccountType,
	Quota: "service_accounts",
	Release: func(tx *core.Tx, a *api.ServiceAccount) error {
		if err := Keys.RemoveReferring(tx, a.ID); err != nil {
			return err
		}
		return RoleAssignments.RemoveReferring(tx, a.ID)
	},
}

// Keys are the credentials of service accounts.
var Keys = &core.Kind[api.ServiceAccountKey]{
	Type:   "service_account_key",
	Quota:  "service_account_keys",
	Parent: func(k *api.ServiceAccountKey) string { return k.ServiceAccountID },
	Refs: func(k *api.ServiceAccountKey) []core.Ref {
		return []core.Ref{
			{Field: "service_account_id", Type: serviceAccountType, ID: k.ServiceAccountID, Weak: true, Most: maxKeys},
		}
	},
}

// CreateServiceAccount makes an account with no keys and no roles.
func CreateServiceAccount(tx *core.Tx, in *api.ServiceAccountCreate) (*api.ServiceAccount, error) {
	return ServiceAccounts.Add(tx, &api.ServiceAccount{Resource: api.Resource{Name: in.Name}})
}

// ListKeys returns a page of an account's keys.
func ListKeys(tx *core.Tx, accountID string, q core.Query) (*core.Page[api.ServiceAccountKey], error) {
	if _, err := ServiceAccounts.Get(tx, accountID); err != nil {
		return nil, err
	}
	return Keys.ListIn(tx, accountID, q)
}

// CreateKey makes a key to an account whose permissions the caller has, and shows its secret.
func CreateKey(tx *core.Tx, accountID string, in *api.ServiceAccountKeyCreate) (*api.ServiceAccountKeyWithSecret, error) {
	account, err := ServiceAccounts.GetIfMatch(tx, accountID)
	if err != nil {
		return nil, err
	}
	expires, err := expiry(tx, in.ExpiresAt)
	if err != nil {
		return nil, err
	}
	granted, err := permissionsOf(tx, accountID)
	if err != nil {
		return nil, err
	}
	if err := checkGrant(tx, granted); err != nil {
		return nil, err
	}
	key, err := Keys.Add(tx, &api.ServiceAccountKey{
		Resource: api.Resource{Name: cmp.Or(in.Name, account.Name)}, ServiceAccountID: accountID, ExpiresAt: expires,
	})
	if err != nil {
		return nil, err
	}
	return &api.ServiceAccountKeyWithSecret{ServiceAccountKey: *key, Secret: secretOf(tx.Sandbox, key.ID)}, nil
}
