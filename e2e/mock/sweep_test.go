package mock_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// TestSweep sends a generated request to every operation, and takes every collection through its life. With -v it
// prints the figures of docs/figures.md.
func TestSweep(t *testing.T) {
	t.Run("openapi.yaml", func(t *testing.T) { sweep(t, "../../openapi.yaml", ownRoles) })
	for name := range knownRoles {
		t.Run(name, func(t *testing.T) {
			testenv.Slow(t)
			sweep(t, testenv.Spec(t, name), knownRoles[name])
		})
	}
}

type sweeper struct {
	client
	spec      *openapi.Spec
	validator *validator
	random    *rand.Rand
}

func sweep(t *testing.T, file string, roles []string) {
	spec, err := openapi.Load(source.Files{Spec: file}, infer.Hints{})
	require.NoError(t, err)
	guessed := rolesOf(spec)
	for _, known := range roles {
		route, _, _ := strings.Cut(known, ": ")
		assert.Equal(t, known, route+": "+guessed[route])
	}
	server, err := onceplane.New(onceplane.Config{Spec: file})
	require.NoError(t, err)
	defer server.Close()
	s := &sweeper{client{t, server.APIURL()}, spec, newValidator(t, spec), rand.New(rand.NewPCG(1, 2))}

	var passed, succeeded, lived, collections int
	// Deletes come last, since one may remove an example that another operation needs.
	for _, op := range slices.SortedStableFunc(slices.Values(spec.Operations), func(a, b *openapi.Operation) int {
		return cmp.Compare(strings.Count(a.Method, "DELETE"), strings.Count(b.Method, "DELETE"))
	}) {
		r := s.call(op, s.idsFor(op, nil))
		err := s.validator.check(op, r)
		if err == nil && r.status >= http.StatusBadRequest && r.status != http.StatusNotFound {
			err = errors.New("a valid request was refused")
		}
		if err != nil || r.status == http.StatusNotFound {
			t.Logf("%s: %d %.200s: %.600v", op.Name, r.status, r.text, err)
		}
		passed, succeeded = passed+count(err == nil), succeeded+count(r.status < http.StatusBadRequest)
	}
	for _, c := range spec.Collections {
		if c.First(openapi.Create) == nil || len(c.Operations) == 1 {
			continue
		}
		err := s.live(c)
		if collections, lived = collections+1, lived+count(err == nil); err != nil {
			t.Logf("%s: %.600v", c.Path, err)
		}
	}
	t.Logf("%d of %d operations pass, and %d succeed; %d of %d collections hold", passed, len(spec.Operations), succeeded, lived, collections)
	assert.GreaterOrEqual(t, passed*100, len(spec.Operations)*95)
	assert.GreaterOrEqual(t, succeeded*100, len(spec.Operations)*85)
	assert.GreaterOrEqual(t, lived*100, collections*90)
	survivesSaving(t, server.URL())
}

func count(counts bool) int { return map[bool]int{true: 1}[counts] }

// call fails the test on a 5xx.
func (s *sweeper) call(op *openapi.Operation, ids []string) reply {
	members := schema.Members{}
	if c := op.Collection; op.Role == openapi.Update && !op.NamesItem() { // the id goes in the body
		members[c.IDs[0].Member] = op.Input().At(c.IDs[0].Member).FromText(ids[len(ids)-1])
	}
	return s.send(op, ids, members)
}

func (s *sweeper) send(op *openapi.Operation, ids []string, members schema.Members) reply {
	path, body, headers := generate(op, ids, members, s.random)
	r := s.do(op.Method, path, body, headers...)
	assert.Less(s.t, r.status, http.StatusInternalServerError, "%s: %s", op.Name, r.text)
	return r
}

// idsFor returns the parameters of the operation's path, of which the first are given. It makes the objects that they name.
func (s *sweeper) idsFor(op *openapi.Operation, given []string) []string {
	ids, names := slices.Clone(given), placeholder.FindAllString(op.Path, -1)
	chain := op.Chain
	if op.Role == openapi.Update && !op.NamesItem() {
		chain, names = append(slices.Clone(chain), op.Collection), append(names, "")
	}
	for len(ids) < len(names) {
		var found []string
		for _, c := range chain {
			if strings.Count(c.Path, "{") == len(ids) && !c.Singleton && (c != op.Collection || op.Role != openapi.Create) {
				found = s.obtain(c, ids)
			}
		}
		if found == nil {
			var described *schema.Schema
			if p := op.Parameter("path", strings.Trim(names[len(ids)], "{}")); p != nil {
				described = p.Schema
			}
			found = []string{schema.Text(described.Unique(s.random))}
		}
		ids = append(ids, found...)
	}
	return ids
}

// obtain makes an object of a collection or, failing that, finds one. It returns its ids, or nil.
func (s *sweeper) obtain(c *openapi.Collection, parents []string) []string {
	for _, from := range []*openapi.Collection{c, c.Primary} {
		if from.First(openapi.Create) != nil {
			ids, _ := s.create(from, parents[:strings.Count(from.Path, "{")])
			return ids
		}
	}
	for _, op := range s.spec.Operations {
		if op.Role == openapi.Create && op.Collection.Primary == c.Primary && c.Scope == c.Primary.Scope {
			ids, _ := s.create(op.Collection, s.idsFor(op, parents)[:strings.Count(op.Collection.Path, "{")])
			return ids
		}
		for _, related := range op.CreatedResponse().Related {
			if related.Of == c.Primary && op.Role != openapi.Delete && strings.HasPrefix(op.Path, c.Path[:strings.LastIndex(c.Path, "}")+1]) {
				object := s.call(op, s.idsFor(op, parents)).value(related.At...)
				return idsOf(c, append(schema.AsList(object), object)[0])
			}
		}
	}
	if list := cmp.Or(c.First(openapi.List), c.Primary.First(openapi.List)); list != nil {
		return idsOf(c, append(schema.AsList(s.call(list, parents).value(list.Success.List...)), nil)[0])
	}
	return idsOf(c, new(schema.Filler).Fill(c.Item, nil, c.Example))
}

func idsOf(c *openapi.Collection, object any) (ids []string) {
	for _, id := range c.IDs {
		ids = append(ids, cmp.Or(schema.Text(schema.AsObject(object)[id.Member]), schema.Text(object)))
	}
	if slices.Contains(ids, "") {
		return nil
	}
	return ids
}

// create returns the new object's ids, as a client would learn them.
func (s *sweeper) create(c *openapi.Collection, parents []string) ([]string, error) {
	op, members := c.First(openapi.Create), schema.Members{}
	for _, id := range c.IDs {
		if p := op.Input().Member(cmp.Or(id.Member, id.Parameter)); p != nil && op.MaySend(p.Name) {
			members[p.Name] = p.Schema.Unique(s.random)
		}
	}
	path := s.idsFor(op, parents)
	r := s.send(op, path, members)
	if r.status >= http.StatusBadRequest {
		return nil, fmt.Errorf("the create got %d %s", r.status, r.text)
	}
	if op.NamesItem() {
		return path[len(parents):], nil
	}
	made := op.CreatedResponse()
	candidates := []any{r.value("resource_id"), append(schema.AsList(r.value(made.List...)), nil)[0], members, lastSegment(r.header.Get("Location"))}
	if made.HasObject {
		candidates = append([]any{r.value(made.Object...)}, candidates...)
	}
	if list := c.First(openapi.List); list != nil {
		items := schema.AsList(s.call(list, parents).value(list.Success.List...))
		candidates = append(candidates, items[max(0, len(items)-1):]...)
	}
	for _, object := range candidates {
		if ids := idsOf(c, object); ids != nil {
			return ids, nil
		}
	}
	return nil, fmt.Errorf("no id can be learnt from %s", r.text)
}

func lastSegment(link string) string {
	segment, _ := url.PathUnescape(strings.TrimSuffix(path.Base(link), "."))
	return segment
}

// live takes an object through those of create, get, list, update, delete and 404 that its collection has.
func (s *sweeper) live(c *openapi.Collection) error {
	parents := s.idsFor(c.First(openapi.Create), nil)[:strings.Count(c.Path, "{")]
	own, err := s.create(c, parents)
	if err != nil {
		return err
	}
	ids := slices.Concat(parents, own)
	if err := s.expect(c, ids, true, "", ""); err != nil {
		return fmt.Errorf("after the create: %w", err)
	}
	if op := c.First(openapi.Update); op != nil {
		members, name, value := s.change(op)
		if !op.NamesItem() {
			members[c.IDs[0].Member] = op.Input().At(c.IDs[0].Member).FromText(own[0])
		}
		if r := s.send(op, ids, members); r.status >= http.StatusBadRequest {
			return fmt.Errorf("the update got %d %s", r.status, r.text)
		}
		if err := s.expect(c, ids, true, name, value); err != nil {
			return fmt.Errorf("after the update: %w", err)
		}
	}
	if op := c.First(openapi.Delete); op != nil {
		if r := s.call(op, ids); r.status >= http.StatusBadRequest {
			return fmt.Errorf("the delete got %d %s", r.status, r.text)
		}
		if r := s.call(op, ids); r.status != http.StatusNotFound {
			return fmt.Errorf("a second delete got %d", r.status)
		}
		if err := s.expect(c, ids, false, "", ""); err != nil {
			return fmt.Errorf("after the delete: %w", err)
		}
	}
	return nil
}

// change picks a member of free text that the update can set, if there is one.
func (s *sweeper) change(op *openapi.Operation) (members schema.Members, name, value string) {
	input, c := cmp.Or(op.Input().At(op.Wrapper), op.Input()), op.Collection
	for _, candidate := range []string{"description", "friendly_name", "name", "title", "note"} {
		sent, shown := input.Member(candidate), c.Item.Member(candidate)
		if sent == nil || shown == nil || sent.Schema == nil || sent.Schema.ReadOnly || !sent.Schema.Fits("changed") || !shown.Schema.Fits("changed") ||
			slices.ContainsFunc(c.IDs, func(id openapi.ID) bool { return id.Member == shown.Name }) {
			continue
		}
		if members = (schema.Members{sent.Name: "changed"}); op.Wrapper != "" {
			members = schema.Members{op.Wrapper: members}
		}
		return members, shown.Name, "changed"
	}
	return schema.Members{}, "", ""
}

// expect holds the get and the list against whether the object exists, and against one member's value.
func (s *sweeper) expect(c *openapi.Collection, ids []string, exists bool, name, value string) error {
	parents := ids[:strings.Count(c.Path, "{")]
	isIt := func(object any) bool {
		return (slices.Equal(idsOf(c, object), ids[len(parents):]) || idsOf(c, object) == nil) && schema.Text(schema.AsObject(object)[name]) == value
	}
	var object schema.Members // its values go into the filters that the list requires
	if op := c.First(openapi.Get); op != nil {
		r := s.call(op, ids)
		object = schema.AsObject(r.value(op.Success.Object...))
		if exists && (r.status != http.StatusOK || !isIt(r.value(op.Success.Object...))) || !exists && r.status != http.StatusNotFound {
			return fmt.Errorf("the get gave %d %s", r.status, r.text)
		}
	}
	if op := c.First(openapi.List); op != nil {
		var items []any
		for r := s.send(op, parents, object); ; {
			items = append(items, schema.AsList(r.value(op.Success.List...))...)
			next, _, more := strings.Cut(strings.TrimPrefix(r.header.Get("Link"), "<"), ">")
			if !more {
				break
			}
			r = s.get(next)
		}
		if slices.ContainsFunc(items, isIt) != exists && (exists || c.IDs[0].Member != "") {
			return fmt.Errorf("the list of %d is wrong about %v", len(items), ids)
		}
	}
	return nil
}
