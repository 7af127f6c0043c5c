package mock

import (
	"maps"
	"mime"
	"net/http"
	"reflect"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/core"
)

// This file changes the members of an object that exists.

func (x *exchange) update() (err error) {
	it := x.subject
	var members schema.Members
	patch := schema.AsList(x.Body)
	switch {
	case len(patch) > 0 && schema.AsObject(patch[0])["op"] != nil:
		members, err = patched(it.members, patch)
	case x.Method == http.MethodPut:
		members = replaced(it.of.Primary.Item, it.members, x.given())
	default:
		members = merged(it.of.Primary.Item, it.members, x.given())
	}
	if err != nil {
		return err
	}
	members = it.of.Primary.Item.KeepReadOnly(it.members, members, x.SentSchemas())
	if err := x.checkChanged(it.of.Primary.Item, it.members, members); err != nil {
		return err
	}
	x.record(core.Updated, it.of.Noun, it.ID)
	if err := x.change(it, members); err != nil {
		return err
	}
	x.show(it)
	return nil
}

// isUntyped is true of JSON whose values the spec gives no types, as in a JSON Patch or a body that is any object.
func (x *exchange) isUntyped() bool {
	mediaType, _, _ := mime.ParseMediaType(x.call.Request.Header.Get("Content-Type")) // empty if there is none
	isPatch := schema.AsList(x.Body) != nil && x.Role == openapi.Update
	input := x.Operation.Input()
	return isPatch || x.Body != nil && openapi.IsJSON(mediaType) && len(input.Members())+len(input.Items().Members()) == 0
}

// checkChanged refuses an untyped value that the object cannot hold, since it would be replaced without a word. The
// old members are nil for a new object. A member that is missing is no flaw: the mock may have left it out.
func (x *exchange) checkChanged(s *schema.Schema, old, members schema.Members) error {
	if !x.isUntyped() || !s.Is(schema.Object) {
		return nil
	}
	flaw := s.Check(s.KeepRequired(old, members), schema.Change)
	if flaw != nil && (old == nil || s.Check(old, schema.Change) == nil) {
		return refusal.Invalid(*flaw)
	}
	return nil
}

// noteLost reports each sent value that the object's schema could not hold in any form. An object that cannot
// be read may be only an answer to the request, as a chat's message is.
func (x *exchange) noteLost(it *item, sent schema.Members) {
	if !it.of.Primary.Has(openapi.Get) && !it.of.Primary.Has(openapi.List) {
		return
	}
	for _, member := range it.of.Primary.Item.Lost(sent, it.members) {
		contract.Lost(&x.call.Entry, member)
	}
}

// change stores an object's new members. They keep its ids, and fit its schema.
func (x *exchange) change(it *item, changed schema.Members) error {
	s := it.of.Primary.Item
	changed = s.KeepRequired(it.members, changed)
	for _, id := range it.of.IDs {
		if old, ok := it.members[id.Member]; ok {
			set(changed, id.Member, old)
		}
	}
	x.touch(it, changed)
	fitted := withUndeclared(s, x.filler.Fill(s, schema.Whole{Value: changed}, nil), changed)
	cycle := it.of.Primary.Lifecycle
	if cycle != nil && schema.Text(fitted[cycle.Member]) != cycle.Pending {
		it.Ending = nil
	}
	isAsBefore := func(name string, value any) bool { return reflect.DeepEqual(it.members[name], value) }
	sent := maps.Clone(changed)
	maps.DeleteFunc(sent, isAsBefore)
	it.members = fitted
	x.noteLost(it, sent)
	return x.save(it)
}

// touch sets the members in which a server notes a change. A time that the request has changed stays. So does a
// version that a create may set, which is then no counter.
func (x *exchange) touch(it *item, changed schema.Members) {
	primary := it.of.Primary
	for _, p := range primary.Item.Members() {
		name := naming.Fold(p.Name)
		switch {
		case strings.Contains(name, "updated") || strings.Contains(name, "modified") || name == "updatetime":
			isSent := !reflect.DeepEqual(changed[p.Name], it.members[p.Name])
			if now, ok := p.Schema.Time(x.tx.Now); ok && schema.IsAboutNow(name) && !isSent {
				changed[p.Name] = now
			}
		case name == "version" && p.Schema.Is(schema.Integer):
			if version, ok := schema.AsInt(it.members[p.Name]); ok && !primary.IsSetByClients(p.Name) {
				changed[p.Name] = schema.Int(version + 1)
			}
		}
	}
}
