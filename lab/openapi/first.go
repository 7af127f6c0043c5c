package openapi

import "slices"

// first returns the first item that passes the first test that any item passes. It is the zero value if none does.
func first[T any](items []T, tests ...func(T) bool) (found T) {
	for _, passes := range tests {
		i := slices.IndexFunc(items, passes)
		if i >= 0 {
			return items[i]
		}
	}
	return found
}

// without returns a copy of the items that lacks those that pass the test.
func without[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), passes)
}
