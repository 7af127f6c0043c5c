package inspect

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
)

// Overview writes the counts, the collections, the writes that a retry can duplicate, and the warnings.
func Overview(w io.Writer, spec *openapi.Spec) error {
	p := &page{}
	p.line("%.200s: %s, %s, under %s", spec.Title, english.Plural(len(spec.Operations), "operation", ""),
		english.Plural(len(spec.Collections), "collection", ""), cmp.Or(spec.BasePath, "/"))
	p.collections(spec)
	p.reasons(spec)
	p.keys(spec)
	p.duplicates(spec)
	p.list("Not enforced", spec.Unenforced())
	p.list("Warnings", spec.AllWarnings())
	p.line("")
	p.line("--operation NAME shows all that was understood of one operation, and why. --overlay corrects a guess.")
	return p.writeTo(w)
}

func (p *page) list(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	p.line("")
	p.line("%s", heading)
	for _, line := range lines {
		p.line("  %s", line)
	}
}

func (p *page) collections(spec *openapi.Spec) {
	if len(spec.Collections) == 0 {
		return
	}
	p.line("")
	p.line("Collections")
	rows := [][]string{{"PATH", "ROLES", "NOTES"}}
	byPath := func(a, b *openapi.Collection) int { return strings.Compare(a.Path, b.Path) }
	for _, c := range slices.SortedFunc(slices.Values(spec.Collections), byPath) {
		var roles []string
		for _, role := range []openapi.Role{openapi.Create, openapi.Get, openapi.List, openapi.Update, openapi.Delete} {
			if c.Has(role) {
				roles = append(roles, string(role))
			}
		}
		rows = append(rows, []string{c.Path, strings.Join(roles, " "), strings.Join(notes(c), "; ")})
	}
	p.table(rows)
}

func notes(c *openapi.Collection) (all []string) {
	switch {
	case c.Singleton:
		all = append(all, "a singleton")
	case c.IsView():
		return []string{"part of " + c.Primary.Path}
	case c.Gathers != nil:
		return []string{"gathers " + c.Gathers[0].Path}
	case c.AlwaysExists:
		all = append(all, "any id exists")
	case c.IsCatalogue():
		all = append(all, "starts with its examples")
	}
	var members []string
	for _, id := range c.IDs {
		members = append(members, cmp.Or(id.Member, id.Parameter))
	}
	id := strings.Join(members, " and ")
	if id != "" && id != "id" {
		all = append(all, "the id is "+id)
	}
	if c.HasFullNames {
		all = append(all, "a name is a whole path")
	}
	cycle := c.Lifecycle
	if cycle != nil && !c.Singleton && !c.IsCatalogue() {
		all = append(all, fmt.Sprintf("%s goes from %s to %s", cycle.Member, cycle.Pending, cycle.Done))
	}
	return all
}

func (p *page) reasons(spec *openapi.Spec) {
	p.line("")
	p.line("Roles, and why they were given")
	reasons, groups := xslices.Group(spec.Operations, func(op *openapi.Operation) string {
		why, _, _ := strings.Cut(op.Why, ";")
		return string(op.Role) + "\t" + why
	})
	slices.Sort(reasons)
	var rows [][]string
	for _, reason := range reasons {
		role, why, _ := strings.Cut(reason, "\t")
		rows = append(rows, []string{role, fmt.Sprintf("%4d", len(groups[reason])), why + ", as " + groups[reason][0].Name})
	}
	p.table(rows)
}

func (p *page) keys(spec *openapi.Spec) {
	keyed := xslices.Where(spec.Operations, func(op *openapi.Operation) bool { return op.Key != nil })
	places, groups := xslices.Group(keyed, func(op *openapi.Operation) string { return op.Key.String() })
	p.line("")
	if len(places) == 0 {
		p.line("No write takes an idempotency key.")
		return
	}
	p.line("Idempotency keys")
	var rows [][]string
	for _, place := range places {
		rows = append(rows, []string{place, english.Plural(len(groups[place]), "write", "")})
	}
	p.table(rows)
}

// duplicates has a heading for each area of the API, which keeps a long table readable.
func (p *page) duplicates(spec *openapi.Spec) {
	writes := xslices.Where(spec.Operations, func(op *openapi.Operation) bool { return op.Role.Writes() })
	total := len(writes)
	writes = xslices.Where(writes, func(op *openapi.Operation) bool { return op.Class() == journal.ClassRepeats })
	p.line("")
	if len(writes) == 0 {
		p.line("A retry can duplicate no write.")
		return
	}
	p.line("Writes that a retry can duplicate, since they take no key: %d of %d", len(writes), total)
	slices.SortStableFunc(writes, func(a, b *openapi.Operation) int { return strings.Compare(a.Path, b.Path) })
	shared := sharedSegments(spec.Operations)
	areas, groups := xslices.Group(writes, func(op *openapi.Operation) string {
		segments := strings.Split(op.Path, "/")
		return cmp.Or(strings.Join(segments[:min(len(segments), shared+1)], "/"), "/")
	})
	for _, area := range areas {
		p.line("  %s", area)
		var rows [][]string
		for _, op := range groups[area] {
			rows = append(rows, []string{"", fmt.Sprintf("%-6s", op.Role), op.Method + " " + op.Path, op.Name})
		}
		p.table(rows)
	}
}

// sharedSegments counts those, such as v2, with which most paths start. The empty one before the first slash counts.
func sharedSegments(operations []*openapi.Operation) int {
	for n := 1; ; n++ {
		starts, groups := xslices.Group(operations, func(op *openapi.Operation) string {
			segments := strings.Split(op.Path, "/")
			if len(segments) > n+1 {
				return strings.Join(segments[:n+1], "/") + "/"
			}
			return ""
		})
		isMost := func(start string) bool { return start != "" && len(groups[start])*4 > len(operations)*3 }
		if !slices.ContainsFunc(starts, isMost) {
			return n
		}
	}
}
