// Package xslices has what the standard package slices lacks. No function but AddNew changes the slice that it is given.
package xslices

import "slices"

// First returns the first item that passes the test, or the zero value. A later test counts only if no item passes an
// earlier one.
func First[T any](items []T, tests ...func(T) bool) (found T) {
	for _, passes := range tests {
		i := slices.IndexFunc(items, passes)
		if i >= 0 {
			return items[i]
		}
	}
	return found
}

// Last is the zero value if there are no items.
func Last[T any](items []T) (item T) {
	if len(items) == 0 {
		return item
	}
	return items[len(items)-1]
}

// AtMost returns the first n items, or all if there are fewer.
func AtMost[T any](items []T, n int) []T { return slices.Clip(items[:min(len(items), n)]) }

// All reports whether every item passes the test. It is true of no items.
func All[T any](items []T, passes func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !passes(item) })
}

// Where returns the items that pass the test, or nil.
func Where[T any](items []T, passes func(T) bool) (kept []T) {
	for _, item := range items {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items that fail the test, or nil.
func Without[T any](items []T, passes func(T) bool) []T {
	return Where(items, func(item T) bool { return !passes(item) })
}

// Map converts each item. It returns nil if there are none.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// AddNew appends the items that are not there yet. It is for short lists.
func AddNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Group sorts the items by a key. The keys are in the order in which they first appear.
func Group[T any, K comparable](items []T, keyOf func(T) K) (keys []K, groups map[K][]T) {
	groups = map[K][]T{}
	for _, item := range items {
		key := keyOf(item)
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], item)
	}
	return keys, groups
}

// Distinct returns the items' keys, each once, in the order in which they first appear.
func Distinct[T any, K comparable](items []T, keyOf func(T) K) []K {
	keys, _ := Group(items, keyOf)
	return keys
}
