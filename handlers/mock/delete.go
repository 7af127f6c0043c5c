package mock

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file has the DELETE of an object, and of a collection.

func (x *exchange) delete() error {
	it := x.subject
	if err := x.remove(it.of, it.ID); err != nil {
		return err
	}
	it.members["deleted"] = true
	x.show(it)
	x.header.Del("ETag")
	return nil
}

// remove deletes an object, which may be one of the spec's examples.
func (x *exchange) remove(c *openapi.Collection, id string) error {
	x.record(core.Deleted, c.Noun, id)
	err := objects.Kind.RemoveIfPresent(x.tx, id)
	if err != nil || indexOf(x.examples(c, x.paths), id) < 0 {
		return err
	}
	removed := &item{Object: &objects.Object{List: listIn(x.paths, c)}, of: c, members: schema.Members{}}
	removed.ID = id
	removed.Status = objects.Removed
	return x.save(removed)
}

// clear deletes the objects that the request picks, which are all of the list's if it picks none. If the mock cannot
// tell which are meant, it deletes nothing.
func (x *exchange) clear() error {
	filters, understood := x.selection()
	if !understood {
		x.performOnPath()
		return nil
	}
	var ids []string
	for it, err := range x.matching(false, filters) {
		if err != nil {
			return err
		}
		ids = append(ids, it.ID)
	}
	if len(ids) > objects.MaxOwned {
		const tooMany = "The request would delete %d objects, and the mock's limit is %d."
		return refusal.BadRequest.Errorf(tooMany, len(ids), objects.MaxOwned)
	}
	for _, id := range ids {
		if err := x.remove(x.Collection, id); err != nil {
			return err
		}
	}
	x.show(nil)
	return nil
}

// isOption matches the name of a value that says how to delete, and not what.
var isOption = regexp.MustCompile(
	`(?i)version|policy|grace|timeout|force|cascade|pretty|format|fields|reason|comment|token|api.?key|signature`)

// selection has a test for each of the request's values that picks objects.
func (x *exchange) selection() (tests []func(*item) bool, understood bool) {
	for name, value := range x.selectors() {
		test := x.filter(name, value)
		isFlag := slices.Contains([]string{"true", "false"}, schema.Text(value))
		switch {
		case strings.Contains(naming.Fold(name), "dryrun") && schema.Text(value) != "false":
			return nil, false
		case x.listsIDs(name):
			tests = append(tests, isNamedBy(value))
		case test != nil:
			tests = append(tests, test)
		case value != nil && !isFlag && !isOption.MatchString(name) && name != x.KeyPlace().Name:
			return nil, false
		}
	}
	return tests, true
}

// selectors are the values of the query and the body. Those that the spec does not declare count too, since to pass
// over one would delete what the client meant to keep.
func (x *exchange) selectors() schema.Members {
	sent := schema.Members{}
	for name, values := range x.call.Request.URL.Query() {
		sent[name] = strings.Join(values, ",")
	}
	maps.Copy(sent, x.valuesIn(infer.InQuery))
	undeclared, _ := schema.Decode(x.call.Body) // nil if it is not JSON
	body := schema.Or(x.Body, undeclared)
	maps.Copy(sent, schema.AsObject(body))
	switch {
	case schema.AsList(body) != nil:
		sent["ids"] = body
	case schema.AsObject(body) == nil && len(bytes.TrimSpace(x.call.Body)) > 0:
		sent["body"] = string(x.call.Body)
	}
	if sent["apiVersion"] != nil { // then kind is the body's own
		delete(sent, "kind")
	}
	return sent
}

// listsIDs reports whether a value of this name has ids of the collection's objects, as ids and order_ids do.
func (x *exchange) listsIDs(name string) bool {
	name = naming.Noun(naming.Words(name))
	noun := x.Collection.Noun
	owner, isID := naming.IDOwner(name)
	return isID && (owner == "" || owner == noun) || name == noun
}

// isNamedBy tests for the objects that a value names, by their ids or their names.
func isNamedBy(value any) func(*item) bool {
	wanted := map[string]bool{}
	for _, text := range texts(value) {
		wanted[text] = true
		for part := range strings.SplitSeq(text, ",") {
			wanted[part] = true
		}
	}
	return func(it *item) bool { return wanted[it.lastStep()] || it.Name != "" && wanted[it.Name] }
}
