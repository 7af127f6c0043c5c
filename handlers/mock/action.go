package mock

import (
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/resources/core"
)

// perform does an action. It changes nothing of its subject but the version, and the status that it is named for.
func (x *exchange) perform() error {
	it := x.subject
	if it == nil {
		x.performOnPath()
		return nil
	}
	x.record(core.Acted, it.of.Noun, it.ID)
	followVerb(it, x.Verb())
	if err := x.change(it, maps.Clone(it.members)); err != nil {
		return err
	}
	x.show(it)
	return nil
}

// performOnPath notes an action that is about no object.
func (x *exchange) performOnPath() {
	x.record(core.Acted, strings.ToLower(x.Verb()), x.paths[len(x.paths)-1])
	x.show(nil)
}

// statusAfter has the statuses that an action leads to, where they are not made from its verb.
var statusAfter = map[string][]string{
	"start": {"running", "active"}, "poweron": {"running", "active"}, "resume": {"active", "running", "inprogress"},
	"activate": {"active"}, "enable": {"active"}, "restore": {"active"},
	"capture": {"completed"}, "pay": {"paid", "completed"},
	"poweroff": {"off", "stopped"}, "shutdown": {"off", "stopped"}, "stop": {"off"},
	"deactivate": {"inactive"}, "disable": {"inactive"},
}

// followVerb sets the status that an action is named for, as cancelled is for cancel.
func followVerb(it *item, verb string) {
	verb = naming.Fold(verb)
	doubled := verb + verb[max(0, len(verb)-1):]
	participles := []string{verb + "ed", verb + "d", doubled + "ed", strings.TrimSuffix(verb, "y") + "ied"}
	for _, p := range properties(it.of.Primary.Item, []string{"status", "state"}) {
		status := p.Schema.Word(slices.Concat(participles, statusAfter[verb]))
		if status != "" {
			it.members[p.Name] = status
		}
	}
}
