package db_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

func resource(id, resourceType string) store.Resource {
	return store.Resource{Brief: store.Brief{ID: id, Type: resourceType}, Document: []byte("{}")}
}

func TestAWindowReadsNoLargeDocumentPastItsBytes(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		require.NoError(t, s.write(func(tx *db.Tx) error {
			for _, size := range []int{10, 9000, 10, 9000, 9000} {
				require.NoError(t, tx.Store.AddMessage(store.Message{Document: bytes.Repeat([]byte("x"), size)}, 10))
			}
			documents, err := tx.Store.MessageDocuments(store.Window{MostBytes: 10_000}, nil)
			var sizes []int
			for _, document := range documents {
				sizes = append(sizes, len(document.JSON))
			}
			assert.Equal(t, []int{10, 9000, 10, 9000, 0}, sizes)
			return err
		}))
	})
}

func TestTheFirstReferrerIsTheSameAmongFewAndAmongMany(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		require.NoError(t, s.write(func(tx *db.Tx) error {
			refer := func(r store.Resource, field string) {
				require.NoError(t, errors.Join(tx.Store.AddResource(r), tx.Store.AddRef(store.Ref{Target: "subnet", Source: r.ID, Field: field})))
			}
			firstIs := func(want, resourceType string) {
				t.Helper()
				first, err := tx.Store.FirstReferrer("subnet", resourceType, "held")
				require.NoError(t, err)
				assert.Equal(t, want, first)
			}
			require.NoError(t, tx.Store.AddResource(resource("unrelated", "router")))
			refer(resource("holding", "router"), "held")
			refer(resource("oldest", "router"), "subnet_id")
			refer(resource("newer", "router"), "subnet_id")
			for range 2 {
				firstIs("oldest", "router")
				firstIs("", "volume")
				for range store.ManyRefs {
					refer(resource(fmt.Sprint(*tx.Store.Cost()), "interface"), "subnet_id")
				}
			}
			some, err := tx.Store.Referrers(store.RefQuery{Target: "subnet", Among: 5})
			assert.Len(t, some, 5)
			return err
		}))
	})
}

func TestWhatIsAskedOfAllSandboxes(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		require.NoError(t, s.CreateSandbox(&db.Sandbox{ID: "b", Project: "p", Name: "Ünit"}, 0))
		require.ErrorIs(t, s.CreateSandbox(&db.Sandbox{ID: "c", Name: "Ünit"}, 0), store.ErrNameTaken)
		require.ErrorIs(t, s.CreateSandbox(&db.Sandbox{ID: "c"}, 2), store.ErrTooManySandboxes)
		for i, in := range []notebook{s, s.in("b"), s.in("dear")} {
			require.NoError(t, in.write(func(tx *db.Tx) error {
				return errors.Join(tx.Store.AddResource(resource(fmt.Sprint("/r/", i), "object")),
					tx.Store.AddOperation(store.Operation{ID: fmt.Sprint("o", i)}),
					tx.Store.AddMessage(store.Message{DeliverAt: int64(30 - 10*i)}, 1))
			}))
		}
		listed := func(q store.SandboxQuery) (ids []string) {
			all, err := s.Store.Sandboxes(q)
			require.NoError(t, err)
			for _, sandbox := range all {
				ids = append(ids, sandbox.ID)
			}
			return ids
		}
		assert.Equal(t, []string{"dear", "default"}, listed(store.SandboxQuery{Start: "de", Window: store.Window{Descending: true}}))
		assert.Equal(t, []string{"b"}, listed(store.SandboxQuery{Start: "p"}))
		assert.Equal(t, []string{"b"}, listed(store.SandboxQuery{Name: "Ünit"}))
		assert.Empty(t, listed(store.SandboxQuery{Name: "\x00"}))

		holders, err := s.Store.SandboxesHolding([]string{"o1"}, store.ResourceQuery{IDLike: []store.Pattern{{"", "/2"}}}, 5)
		require.NoError(t, err)
		assert.Equal(t, []string{"b", "dear"}, holders)

		due, err := s.Store.DueMessages(time.UnixMicro(25), 5)
		require.NoError(t, err)
		require.Len(t, due, 2)
		assert.Equal(t, []string{"dear", "b"}, []string{due[0].Sandbox, due[1].Sandbox})
	})
}

func TestASessionLastsUntilItsTimeAndOutlivesAReset(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		for until, want := range map[time.Time]bool{time.Now().Add(time.Hour): true, {}: false} {
			require.NoError(t, s.Store.SetSession([]byte{0, 1}, until))
			require.NoError(t, s.in(store.DefaultSandbox).write((*db.Tx).Reset))
			has, err := s.Store.HasSession([]byte{0, 1})
			require.NoError(t, err)
			assert.Equal(t, want, has)
		}
	})
}
