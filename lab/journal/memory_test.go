package journal_test

import (
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/journal"
)

// eachString visits the fields of the type string, at any depth. It gives an empty slice one item.
func eachString(name string, v reflect.Value, visit func(name string, field reflect.Value)) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[string]():
		visit(name, v)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			eachString(name+"."+v.Type().Field(i).Name, v.Field(i), visit)
		}
	case v.Kind() == reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		eachString(name, v.Index(0), visit)
	}
}

func TestNoStringOfAnEntryKeepsTheBodyThatItWasCutFrom(t *testing.T) {
	body := strings.Repeat("a", 1<<20)
	entry := journal.Entry{Operation: &journal.Operation{}}
	eachString("Entry", reflect.ValueOf(&entry).Elem(), func(_ string, field reflect.Value) { field.SetString(body[:8]) })
	j := journal.NewBudget().Open()

	for _, working := range []bool{true, false} {
		entry.Working = working
		j.Record(&entry)
	}

	kept := j.Snapshot().Entries[0]
	assert.Equal(t, entry, kept)
	eachString("Entry", reflect.ValueOf(&kept).Elem(), func(name string, field reflect.Value) {
		assert.NotSame(t, unsafe.StringData(body), unsafe.StringData(field.String()), "add %s to eachText", name)
	})
}
