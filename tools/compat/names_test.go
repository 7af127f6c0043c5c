package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	errorType = `
		type Code string
		const Gone Code = "gone"
		type Error struct{ Code Code; Detail string }
		func (e *Error) Status() int { return 0 }`
	staying = `
		type Page[T any] struct{ Items []T; Failure *Error }`
	aliases = `import "example.com/m/internal/refusal"
		type Code = refusal.Code
		const Gone = refusal.Gone
		type Error = refusal.Error`
	user = `import "example.com/m/core"
		func Write(*core.Error, core.Page[int]) {}`
)

// checkout writes a module, given each package's source.
func checkout(t *testing.T, sources map[string]string) string {
	files := fstest.MapFS{"go.mod": {Data: []byte("module example.com/m\ngo 1.26")}}
	for dir, source := range sources {
		files[dir+"/source.go"] = &fstest.MapFile{Data: []byte("package " + strings.TrimPrefix(dir, "internal/") + "\n" + source)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	return dir
}

func TestATypeMayMoveBehindAnAliasButMayNotBreakThere(t *testing.T) {
	released := checkout(t, map[string]string{"core": errorType + staying, "problem": user, "internal/old": "func Unused() {}"})
	for name, c := range map[string]struct{ old, edited, want string }{
		"only moved":          {},
		"a new field":         {"Detail string", "Detail, Hint string", ""},
		"renamed as it moved": {"refusal.Error|type Error struct|(e *Error", "refusal.Refusal|type Refusal struct|(e *Refusal", ""},
		"a field gone":        {"; Detail string", "", "core.Error.Detail: removed"},
		"a field's type":      {"Detail string", "Detail []byte", "core.Error.Detail: changed from string to []byte"},
		"a generic's field":   {"Items []T", "Rows []T", "core.Page.Items: removed"},
		"a method gone":       {"Status()", "status()", "Status: removed"},
		"a method's result":   {"Status() int", "Status() uint", "Status: changed from func() int to func() uint"},
		"a constant's value":  {`"gone"`, `"lost"`, "core.Gone: value changed"},
		"no alias":            {"const Gone = refusal.Gone", "", "core.Gone: removed"},
		"a copy for an alias": {"type Code = refusal.Code", "type Code refusal.Code", "changed from"},
		"a user's signature":  {"*core.Error,", "core.Error,", "problem.Write: changed"},
		"a type argument":     {"core.Page[int]", "core.Page[string]", "problem.Write: changed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var pairs []string
			for i, old := range strings.Split(c.old, "|") {
				pairs = append(pairs, old, strings.Split(c.edited, "|")[i])
			}
			edit := strings.NewReplacer(pairs...).Replace

			breaks, err := brokenNames(released, checkout(t, map[string]string{"internal/refusal": edit(errorType), "core": edit(aliases + staying), "problem": edit(user)}))

			require.NoError(t, err)
			if c.want == "" {
				assert.Empty(t, breaks)
			} else {
				assert.Contains(t, strings.Join(breaks, "\n"), c.want)
			}
		})
	}
}

func TestAPackageMayNotBecomeInternal(t *testing.T) {
	breaks, err := brokenNames(checkout(t, map[string]string{"core": "func New() {}"}), checkout(t, map[string]string{"internal/core": "func New() {}"}))

	require.NoError(t, err)
	assert.Equal(t, []string{"core.New: removed"}, breaks)
}

func TestATypeMayBecomeAnAliasOfOneThatWasInternal(t *testing.T) {
	const header = `import "example.com/m/internal/journal"; func Record(journal.Operation) {}; `
	released := checkout(t, map[string]string{"internal/journal": "type Operation struct{ Hidden int }", "core": header + "type Operation struct{ Name string }"})
	for fields, want := range map[string][]string{"Name string": nil, "Hidden int": {"core.Operation.Name: removed"}} {
		current := checkout(t, map[string]string{"internal/journal": "type Operation struct{" + fields + "}", "core": header + "type Operation = journal.Operation"})

		breaks, err := brokenNames(released, current)

		require.NoError(t, err)
		assert.Equal(t, want, breaks)
	}
}
