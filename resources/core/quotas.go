package core

import (
	"maps"
	"slices"

	"github.com/onceplane/onceplane/resources/db/store"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
)

// QuotaNames lists, in order, the names that a sandbox's quotas may have.
func (c *Cloud) QuotaNames() []string { return slices.Sorted(maps.Keys(c.quotas)) }

// Quotas reports on each of [Cloud.QuotaNames].
func (tx *Tx) Quotas() (all []api.Quota, err error) {
	for _, name := range tx.cloud.QuotaNames() {
		quota := api.Quota{Name: name}
		limit, limited := tx.Sandbox.Limits.Quotas[name]
		if limited {
			quota.Limit = &limit
		}
		if quota.Used, err = tx.cloud.quotas[name].Count(tx); err != nil {
			return nil, err
		}
		all = append(all, quota)
	}
	return all, nil
}

// checkQuota refuses one more resource of a kind whose quota is used up.
func (tx *Tx) checkQuota(kind anyKind) error {
	limit, limited := tx.Sandbox.Limits.Quotas[kind.quotaName()]
	if !limited {
		return nil
	}
	used, err := kind.Count(tx)
	if err != nil || used < limit {
		return err
	}
	if limit == 0 {
		return refusal.QuotaExceeded.Errorf("The quota on %s is 0. Use a sandbox that allows some.", kind.quotaName())
	}
	return refusal.QuotaExceeded.Errorf("The quota on %s is %d, and %d are in use. Delete one first.",
		kind.quotaName(), limit, used)
}

// Count is how many of these resources the sandbox has made.
func (k *Kind[T]) Count(tx *Tx) (count int, err error) {
	count, err = tx.Store.CountResources(store.ResourceQuery{Type: k.Type})
	if err != nil || k.Builtin == nil {
		return count, err
	}
	builtin, err := tx.Store.CountResources(store.ListOf(k.Type, builtinParent))
	return count - builtin, err
}
