// Package memo keeps the results of a slow, pure function of a name. An API has few names, and each comes in
// request after request.
package memo

import (
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	mostNames   = 4096
	longestName = 100
)

// Of returns the function with its results kept. It is safe for concurrent use. Nobody may change a result.
func Of[V any](compute func(name string) V) func(string) V {
	known, _ := lru.New[string, V](mostNames) // it fails only for a size under 1
	return func(name string) V {
		if len(name) > longestName {
			return compute(name)
		}
		value, ok := known.Peek(name) // Get would make all requests take turns
		if !ok {
			name = strings.Clone(name) // or it would keep a whole body in memory
			value = compute(name)
			known.Add(name, value)
		}
		return value
	}
}
