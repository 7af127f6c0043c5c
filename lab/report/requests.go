package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// requests shows the requests that prove a problem: what the server did with each, and what the client saw.
func (p *page) requests(r *run.Run, problem *run.Problem) {
	const head, tail = 3, 2
	if len(problem.Requests) == 0 {
		return
	}
	p.line()
	hidden := len(problem.Requests) - head - tail
	for i, seq := range problem.Requests {
		if r.InRerun(seq) && (i == 0 || !r.InRerun(problem.Requests[i-1])) {
			p.line(margin(""), span{rerunNote(r), faint})
		}
		switch {
		case hidden <= 1 || i < head || i >= head+hidden || seq == problem.Culprit:
			p.request(r.Entry(seq), problem, r.Sent[seq])
		case i == head:
			p.line(margin(""), span{fmt.Sprintf("(%d more)", hidden), faint})
		}
	}
	p.line()
}

func rerunNote(r *run.Run) string {
	if r.Rerun.First.Killed {
		return "(the command is killed, and run again)"
	}
	return fmt.Sprintf("(the command exits %d, and is run again)", r.Rerun.First.ExitCode)
}

var uuid = regexp.MustCompile(`([0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// brief cuts each id of the server's down to its start, which is enough to tell them apart.
func brief(text string) string { return uuid.ReplaceAllString(text, "$1…") }

// request shows one. If the method has sent it, sent says how.
func (p *page) request(e *journal.Entry, problem *run.Problem, sent string) {
	indent := margin("")
	room := p.Width - width(indent.text)
	did := span{text: serverDid(e)}
	var pointer span
	switch {
	case e.Seq != problem.Culprit, sent != "":
	case problem.Cost != "":
		did = span{did.text + "  <- the damage", red}
	default:
		pointer = span{"  <- the mistake", red}
	}
	p.line(margin(fmt.Sprintf("#%d", e.Seq)), span{text: requestLine(e, room-width(pointer.text))}, pointer)
	if e.Operation.TakesKey() || e.KeyName != "" {
		name := cmp.Or(e.KeyName, e.Operation.KeyName)
		key := cmp.Or(e.Key, e.Request.Get(http.CanonicalHeaderKey(name)), "(none)") // the header has one that was refused
		p.line(indent, span{text: clip(name+": "+key, room)})
	}
	if e.IfMatch != "" {
		p.line(indent, span{text: clip("If-Match: "+e.IfMatch, room)})
	}
	if e.Request.Get("If-None-Match") == "*" {
		p.line(indent, span{text: "If-None-Match: *"})
	}
	if sent != "" {
		p.ownRequest(e, sent, e.Seq == problem.Culprit)
		return
	}
	p.paragraph(span{indent.text + "server: ", faint}, did)
	p.paragraph(span{indent.text + "client: ", faint}, span{text: clientSaw(e)})
}

// requestLine drops the first segments of a path that is too long, since the last say the most.
func requestLine(e *journal.Entry, room int) string {
	start := e.Operation.Label().ID(e.Method) + " "
	if e.Path == "/" {
		return start + "/ " + e.Operation.OwnID() // an RPC API, whose path says nothing
	}
	path := brief(e.Path)
	rest := strings.TrimPrefix(path, "/")
	for width(start+path) > room && strings.Contains(rest, "/") {
		_, rest, _ = strings.Cut(rest, "/")
		path = "…/" + rest
	}
	return clip(start+path, room)
}

func serverDid(e *journal.Entry) string {
	switch {
	case e.Fault == string(fault.FailOperation):
		return "accepted it, and the work then failed"
	case e.Fault == string(fault.ShortPages):
		return "returned one item at most"
	case e.Fault == string(fault.StaleRead):
		return "did not show the new resource yet"
	case e.Fault == string(fault.NewFields) && !e.Committed:
		return "responded, with a new field in each object"
	case e.Incomplete:
		return fmt.Sprintf("got %d bytes of the body, and no more", e.Request.Size)
	case e.Outcome == journal.Unknown:
		return "failed on it, perhaps after it had done the work"
	case e.Committed && e.Operation.Proxied && len(e.Effects) == 0:
		return strings.TrimSuffix("accepted it, and returned id "+e.ReturnedID, ", and returned id ")
	case e.Committed:
		return effects(e)
	case e.Status >= http.StatusBadRequest && e.Outcome == journal.Rejected && !injected(e):
		return strings.TrimSuffix("refused it: "+clip(brief(explanation(e.Response.Body)), 240), ": ")
	}
	return cmp.Or(map[journal.Outcome]string{
		journal.Replayed: "knew the key, and repeated its first response",
		journal.InFlight: "was still running a request with that key",
		journal.Mismatch: "refused it: the key belongs to another request",
		journal.Expired:  "refused it: the key had expired",
		journal.Read:     "responded",
	}[e.Outcome], "did nothing")
}

// injected reports whether a fault answered before the server had the request.
func injected(e *journal.Entry) bool {
	refusals := []fault.Kind{fault.Reject, fault.Unavailable, fault.ThrottleDate, fault.Outage, fault.DropThenOutage}
	return slices.Contains(refusals, fault.Kind(e.Fault))
}

func effects(e *journal.Entry) string {
	const most = 3
	var done []string
	for _, effect := range e.Effects[:min(len(e.Effects), most)] {
		done = append(done, map[journal.EffectKind]string{
			journal.Resource: "made " + effect.Noun + " " + cmp.Or(e.ReturnedID, brief(effect.ID)),
			journal.Message:  "sent the " + effect.Noun,
			journal.Charge:   "charged for it",
			journal.Action:   "carried it out",
			journal.Rotation: "replaced the secret",
		}[effect.Kind])
	}
	if len(e.Effects) > most {
		done = append(done, fmt.Sprintf("%d more", len(e.Effects)-most))
	}
	return cmp.Or(english.WordSeries(done, "and"), "carried it out")
}

// explanation finds the words in an error, whichever API's shape it has.
func explanation(body []byte) string {
	var e struct {
		Detail, Message string
		Error           struct{ Message string }
	}
	_ = json.Unmarshal(body, &e) // a body that was cut short has none to show
	return cmp.Or(e.Detail, e.Message, e.Error.Message)
}

func clientSaw(e *journal.Entry) string {
	status := strings.TrimSpace(fmt.Sprintf("got %d %s", e.SentStatus, http.StatusText(e.SentStatus)))
	if e.Fault == string(fault.BadGateway) || e.Fault == string(fault.Unavailable) {
		status += " in HTML"
	}
	switch {
	case e.Fault == string(fault.Crash):
		return "was killed before the response"
	case e.Fault == string(fault.Hang) && e.Delivery == journal.Dropped:
		return "waited, and then lost the connection"
	case e.RetryAfterDate:
		return status + ", with Retry-After: " + e.Response.Get("Retry-After")
	case e.Delivery == journal.Dropped:
		return "lost the connection, with no response"
	case e.Delivery == journal.HungUp:
		return "hung up before the response"
	case e.Delivery == journal.Truncated:
		return status + ", but only half of the body"
	case e.RetryAfter > 0:
		return fmt.Sprintf("%s, with Retry-After: %.0f", status, e.RetryAfter.Seconds())
	}
	return status
}
