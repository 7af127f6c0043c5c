package infer

import "strings"

// remember caches a pure function of a name. An API has few names, and each comes in request after request.
// Nobody may change a result.
func remember[V any](of func(name string) V) func(string) V {
	const most, longest = 4096, 100
	known := newCache[string, V](most)
	return func(name string) V {
		if len(name) > longest {
			return of(name)
		}
		value, ok := known.Peek(name) // Get would make all requests take turns
		if !ok {
			name = strings.Clone(name) // or it would keep a whole body in memory
			value = of(name)
			known.Add(name, value)
		}
		return value
	}
}
