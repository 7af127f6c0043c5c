package check

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/journal"
)

// A call site is a place in the client's code that makes a request. Two of one operation may retry in different ways.
// This file tells them apart, by whether a request has a key and by the names of its members.

// mostSites bounds those of one operation. More than that are likely to be data, such as the keys of a map.
const mostSites = 20

// siteNamer returns the finest way to name an operation's sites on which both clean runs agree.
func siteNamer(op *journal.Operation, clean, again []journal.Entry) func(*journal.Entry) string {
	oneSite := func(*journal.Entry) string { return "" }
	if !op.Writes() {
		return oneSite
	}
	for _, siteOf := range []func(*journal.Entry) string{byKeyAndMembers, byKey} {
		sites := sitesIn(clean, op, siteOf)
		if len(sites) > 1 && len(sites) <= mostSites && maps.Equal(sites, sitesIn(again, op, siteOf)) {
			return siteOf
		}
	}
	return oneSite
}

// sitesIn counts the requests of each site.
func sitesIn(entries []journal.Entry, op *journal.Operation, siteOf func(*journal.Entry) string) map[string]int {
	sites := map[string]int{}
	for i := range entries {
		if entries[i].Operation.ID == op.ID {
			sites[siteOf(&entries[i])]++
		}
	}
	return sites
}

func byKey(e *journal.Entry) string { return strconv.FormatBool(e.Key != "") }

func byKeyAndMembers(e *journal.Entry) string {
	masked := e.Masked() // as the clean runs' entries are
	body, _ := content.Parse(masked.Request.Get("Content-Type"), masked.Request.Body)
	var names []string
	for _, document := range []*content.Node{content.ParseQuery(masked.Query), body} {
		for path := range document.Leaves() {
			names = append(names, content.WithoutIndexes(path))
		}
	}
	slices.Sort(names)
	return byKey(e) + " " + strings.Join(slices.Compact(names), " ")
}

// firstOfEachSite returns the first request of each. If that was refused, as in a negative test, it adds the first that
// took effect.
func firstOfEachSite(requests []*request) (firsts []*request) {
	isSeen := map[string]bool{}
	tookEffect := map[string]bool{}
	for _, r := range requests {
		if !isSeen[r.site] || r.Committed && !tookEffect[r.site] {
			firsts = append(firsts, r)
		}
		isSeen[r.site] = true
		tookEffect[r.site] = tookEffect[r.site] || r.Committed
	}
	return firsts
}
