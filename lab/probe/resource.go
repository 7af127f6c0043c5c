package probe

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// This file follows the resource that an experiment on If-Match changes. Each copy has a new key and a changed value,
// since a replay, or a change that is applied already, may succeed whatever its tag (RFC 9110 §13.1.1).

// longestWeakTag is how long a tag may take to become strong. One that is made from a file's time is weak for a second.
const longestWeakTag = 2500 * time.Millisecond

func aLastingResource(_ *Probe, w *write) string {
	if w.Method == http.MethodDelete {
		return "a delete leaves no resource whose tag could move again"
	}
	return ""
}

// A resource is what the command's request changes.
type resource struct {
	*trial
	// tag is the latest that the server has shown, or "" if it shows none.
	tag string
	// isDisturbed says that it no longer has what the command has asked for.
	isDisturbed bool
}

func (t *trial) ownTag() string { return t.own.Header.Get("If-Match") }

func isWeak(tag string) bool { return strings.HasPrefix(tag, "W/") }

// read gets what is at the request's own path, or the item that it is under.
func (r *resource) read() (a *answer) {
	paths := []string{r.own.Path}
	segments := strings.Split(r.own.Path, "/")
	depth := strings.Count(r.subject.Target, "/") + 1
	if depth > 1 && depth < len(segments) {
		paths = append(paths, strings.Join(segments[:depth], "/"))
	}
	if r.own.Method == http.MethodPost {
		slices.Reverse(paths) // its own path may be a list's, with a tag of its own
	}
	for _, path := range paths {
		a = r.send("a read of the resource", r.own.read(path))
		if a.accepted() && a.tag("") != "" {
			break
		}
	}
	return a
}

// readWhenStrong waits until If-Match can match the tag again, unless the command itself sends a weak one.
func (r *resource) readWhenStrong() *answer {
	deadline := time.Now().Add(longestWeakTag)
	for {
		a := r.read()
		r.tag = cmp.Or(a.tag(r.ownTag()), r.tag)
		if !isWeak(r.tag) || isWeak(r.ownTag()) || time.Now().After(deadline) || !r.sleep(longestWeakTag/12) {
			return a
		}
	}
}

// hasTag reports whether a tag is current after all. The tags of the responses were then of something else.
func (r *resource) hasTag(tag string) bool {
	return strings.TrimPrefix(r.read().tag(tag), "W/") == strings.TrimPrefix(tag, "W/")
}

// follow notes the tag that a write has left.
func (r *resource) follow(write *answer) {
	r.tag = write.tag(r.ownTag())
	if r.tag == "" {
		r.tag = r.read().tag(r.ownTag())
	}
}

// restore makes the command's own change once more, so that the command finds what it has asked for.
func (r *resource) restore() {
	if !r.isDisturbed || r.tag == "" {
		return
	}
	if isWeak(r.tag) {
		r.readWhenStrong()
	}
	a := r.send("the command's request, with the current tag", r.own.withFreshKey().withTag(r.tag))
	if a.accepted() {
		r.reply = a
	}
}

// shows reports whether a read of the resource has the nth variant of a change.
func (a *answer) shows(c change, n int) bool {
	return string(a.Body) == c.variant(n) || slices.Contains(slices.Collect(maps.Values(a.values)), c.variant(n))
}
