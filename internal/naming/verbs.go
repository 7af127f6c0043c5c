package naming

import (
	"regexp"
	"slices"
	"strings"
)

// SplitVerb returns a name's first word and the rest. It passes over Batch and Bulk.
func SplitVerb(name string) (verb string, rest []string) {
	all := Words(name)
	if len(all) > 1 && (all[0] == "batch" || all[0] == "bulk") {
		all = all[1:]
	}
	if len(all) == 0 {
		return "", nil
	}
	return all[0], all[1:]
}

var (
	readVerbs   = []string{"describe", "list", "get", "read", "search", "query", "retrieve", "calculate"}
	deleteVerbs = []string{"delete", "remove", "destroy", "terminate", "release", "deregister", "cancel", "void", "abort"}
	createVerbs = []string{"create", "initiate", "allocate", "register", "run", "send", "publish"}
)

// SoundsLikeRead reports whether a name starts with a verb that only reads, and has no second one, as getOrCreate has.
func SoundsLikeRead(name string) bool {
	return startsWith(name, readVerbs) && !secondVerb.MatchString(strings.Join(Words(name), " "))
}

var secondVerb = regexp.MustCompile(` (or|and) (create|add|insert|set|update|increment|delete|remove)( |$)`)

// SoundsLikeDelete reports whether a name starts with a verb that ends a resource.
func SoundsLikeDelete(name string) bool { return startsWith(name, deleteVerbs) }

// SoundsLikeCreate reports whether a name starts with a verb that makes a resource.
func SoundsLikeCreate(name string) bool { return startsWith(name, createVerbs) }

func startsWith(name string, verbs []string) bool {
	verb, _ := SplitVerb(name)
	return slices.Contains(verbs, verb)
}
