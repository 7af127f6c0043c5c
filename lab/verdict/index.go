package verdict

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
)

// index finds attempts by what they did, so that no rule walks the whole journal
// for each entry. Each list is in the order of arrival.
type index map[namespacedTopic][]*attempt

// A namespacedTopic keeps the paths and ids of one API from being taken for another's.
type namespacedTopic struct {
	namespace string
	topic
}

// inSameAPI returns the attempts under a topic that went to the same API as a.
func (x index) inSameAPI(a *attempt, t topic) []*attempt {
	return x[namespacedTopic{a.Operation.Namespace(), t}]
}

type topic struct {
	did  event
	what string
}

type event int

const (
	readTarget     event = iota // by the target's name
	readID                      // by the id at the end of that name
	readCollection              // by the collection
	readOperation               // by the operation's name
	readAny                     // all under one name
	readTag                     // by the entity tag that came back
	changedTarget               // by the target's name
	changedID                   // by the id at the end of that name
	changedAny                  // all under one name
	triedCreate                 // by the operation's name
	sentTag                     // by the If-Match value
	failedMatch                 // by the target's name: a 412 that If-Match caused
)

func (x index) add(a *attempt) {
	file := func(did event, what string) {
		if what != "" && what != "." { // "." is the base of an empty path
			under := namespacedTopic{a.Operation.Namespace(), topic{did, what}}
			x[under] = append(x[under], a)
		}
	}
	if !a.Operation.Writes() {
		if !a.Succeeded() && !a.told(http.StatusNotFound) {
			return
		}
		if a.Method == http.MethodHead && a.Target == "" {
			return // a list has no tag, so without its body it shows nothing
		}
		file(readOperation, a.Operation.ID)
		file(readTarget, a.Target)
		if a.Operation.Proxied || a.Operation.UserAPI {
			file(readAny, anything)
		}
		file(readID, path.Base(a.Target))
		file(readTag, a.Response.Get("Etag"))
		if a.Target == "" {
			file(readCollection, a.Collection)
		} else if a.Method != http.MethodHead {
			file(readCollection, a.Path) // it may be a list under the target
		}
		return
	}
	file(sentTag, a.IfMatch)
	if a.Committed {
		file(changedTarget, a.Target)
		file(changedID, path.Base(a.Target))
		file(changedAny, anything)
	}
	if a.Operation.Creates {
		file(triedCreate, a.Operation.ID)
	}
	if a.IfMatch != "" && a.told(http.StatusPreconditionFailed) {
		file(failedMatch, a.Target)
	}
}

const anything = "*"

// position is how many of the attempts arrived before a.
func position(attempts []*attempt, a *attempt) int {
	i, _ := slices.BinarySearchFunc(attempts, a.Seq, func(b *attempt, seq int64) int { return cmp.Compare(b.Seq, seq) })
	return i
}

// between returns the first attempt, under any of the topics, that started after
// from had ended and that had ended when to started. A nil to is the end of the journal.
func (x index) between(from, to *attempt, topics ...topic) *attempt {
	for _, t := range topics {
		filed := x.inSameAPI(from, t)
		for _, b := range filed[position(filed, from):] {
			if to != nil && b.Seq >= to.Seq {
				break
			}
			if b.after(from) && (to == nil || to.after(b)) {
				return b
			}
		}
	}
	return nil
}

// readBetween reports whether, between a write and a later attempt, the client read
// something that shows what became of the write.
func (h *history) readBetween(write, later *attempt) bool {
	topics := []topic{{readTarget, write.Target}, {readCollection, write.Collection}}
	for _, name := range write.Operation.ConfirmingReads {
		topics = append(topics, topic{readOperation, name})
	}
	if write.Operation.Proxied {
		// To change what the write made, the client must have found it. And any read may have shown that the
		// write was not there, unless it was.
		topics = append(topics, aboutItsResources(write, changedID)...)
		if later == nil || !later.accepted() || !slices.ContainsFunc(write.blindChain(), (*attempt).accepted) {
			topics = append(topics, topic{readAny, anything})
		}
	}
	if write.Operation.UserAPI && !write.Operation.Proxied && !write.Committed { // a spec does not say which reads would show it
		topics = append(topics, topic{readAny, anything})
	}
	// A cut response still brings its headers, and the client may follow them.
	for _, header := range []string{"Location", "Operation-Location"} {
		if link, err := url.Parse(write.Response.Get(header)); err == nil {
			topics = append(topics, topic{readID, path.Base(link.Path)})
		}
	}
	return h.index.between(write, later, append(topics, aboutItsResources(write, readID)...)...) != nil
}

// aboutItsResources names the resources that the attempt made, as topics of the given event.
func aboutItsResources(a *attempt, did event) []topic {
	var topics []topic
	for _, effect := range a.Effects {
		if effect.Kind == journal.Resource {
			topics = append(topics, topic{did, effect.ID})
		}
	}
	return topics
}
