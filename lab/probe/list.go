package probe

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence"
)

// This file counts in a collection's list how often a write ran, which its responses may hide. Unlike an observer,
// the list is a guess of the probe's. It may lag, and other clients may add to it.

// A tally is what the list shows of the command's request and its copies.
type tally struct {
	after *answer
	// made is the number of new items. Usual is how many one request makes; it is 0 if that is not known.
	made, usual int
}

func (c tally) tooMany() bool { return c.usual > 0 && c.made > c.usual }
func (c tally) isOnce() bool  { return c.usual > 0 && c.made == c.usual }

func (c tally) comparison() evidence.Comparison {
	return evidence.Comparison{
		Why:  fmt.Sprintf("The list, #%d, then had %d new items, where one request makes %d.", c.after.Seq, c.made, c.usual),
		Seqs: []int64{c.after.Seq},
	}
}

// list reads the collection that the command's request adds to. It returns nil if there seems to be none.
func (t *trial) list(note string) *answer {
	if t.own.Method != http.MethodPost || t.subject.isEvent() {
		return nil
	}
	a := t.sendOnce(note, t.own.read(t.own.Path), t.options.Patience)
	if !a.is(http.StatusOK) {
		return nil
	}
	return a
}

// tally reads the list again. Only one key may have been used since it was read before.
func (t *trial) tally(before, response *answer) (c tally) {
	if before == nil {
		return c
	}
	c.after = t.list("the collection, after")
	c.made = t.added(before, c.after, response)
	if c.made == 1 && showsAtOnce(before, c.after, response) {
		c.usual = 1
	}
	if c.made <= 1 || !t.control().accepted() {
		return c
	}
	last := t.list("the collection, after a request that came alone")
	c.usual = t.added(c.after, last, t.control())
	if c.usual == 0 || !showsAtOnce(c.after, last, t.control()) {
		return tally{} // the list lags, so its new items may be those of earlier requests
	}
	return c
}

// showsAtOnce reports whether the list has what a request made, as soon as that was answered.
func showsAtOnce(before, after, made *answer) bool {
	if made.ReturnedID == "" && !made.is(http.StatusAccepted) {
		return true // there is nothing to look for, but the work is done
	}
	isNew := func(id string) bool {
		has := func(f field) bool { return f.Text == id && (naming.IsID(f.Name) || len(id) > longestCounter) }
		return id != "" && slices.ContainsFunc(after.fields, has) && !slices.ContainsFunc(before.fields, has)
	}
	return slices.ContainsFunc(append(slices.Collect(maps.Values(made.ids())), made.ReturnedID), isNew)
}

// added counts the items that are new in a list, and that the request which got this response may have made.
func (t *trial) added(before, after, made *answer) (n int) {
	if after == nil {
		return 0
	}
	fresh := t.newItems(before, after)
	// An item that differs from the request, where another agrees with it, is someone else's.
	asked := xslices.Where(made.to.allFields(), func(f field) bool {
		return slices.ContainsFunc(fresh, func(it item) bool { return it.has(f) })
	})
	for _, it := range fresh {
		if !it.isAbandoned() && xslices.All(asked, it.has) {
			n++
		}
	}
	return n
}

// newItems leaves out those of an earlier run, which the list shows only now.
func (t *trial) newItems(before, after *answer) (fresh []item) {
	old := map[string]int{}
	for _, it := range itemsOf(before) {
		old[it.identity()]++
	}
	for _, it := range itemsOf(after) {
		id := it.identity()
		_, isEarlier := t.usedIDs.Load(returnedID{t.run.Operation, id})
		old[id]--
		if old[id] < 0 && (!isEarlier || t.startsEmpty()) {
			fresh = append(fresh, it)
		}
	}
	return fresh
}

// An item is one of a list. The paths of its fields start within it.
type item []field

// inItem splits the path of a value in a list, which is near the top of its document.
var inItem = regexp.MustCompile(`^((?:[^.]*[^.\d][^.]*\.){0,3}\d+)(?:\.(.*))?$`)

func itemsOf(list *answer) (all []item) {
	last := ""
	for _, f := range list.fields {
		parts := inItem.FindStringSubmatch(f.Path)
		if parts == nil {
			continue
		}
		if parts[1] != last {
			all = append(all, nil)
			last = parts[1]
		}
		f.Path = parts[2]
		all[len(all)-1] = append(all[len(all)-1], f)
	}
	return all
}

// identity is the item's id, or else all that it has.
func (it item) identity() (id string) {
	for _, f := range it {
		if f.Path == "" || strings.EqualFold(strings.Trim(f.Path, "_"), "id") || strings.EqualFold(f.Path, "uuid") {
			return f.Text
		}
		id += strconv.Quote(f.Text)
	}
	return id
}

func (it item) has(wanted field) bool {
	return slices.ContainsFunc(it, func(f field) bool { return f.Name == wanted.Name && f.Text == wanted.Text })
}

var abandoned = regexp.MustCompile(`(?i)fail|cancel|abort|error|roll|void`)

func (it item) isAbandoned() bool {
	return slices.ContainsFunc(it, func(f field) bool {
		return (f.Name == "status" || f.Name == "state") && abandoned.MatchString(f.Text)
	})
}
