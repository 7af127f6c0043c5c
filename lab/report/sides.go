package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file words what the server did with a request, and what the client saw of that.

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
		return strings.TrimSuffix("refused it: "+explanation(e), ": ")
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
	for _, effect := range xslices.AtMost(e.Effects, most) {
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
func explanation(e *journal.Entry) string {
	var body struct {
		Detail, Message string
		Error           struct{ Message string }
	}
	_ = json.Unmarshal(e.Response.Body, &body) // a body that was cut short has none to show
	return clip(brief(cmp.Or(body.Detail, body.Message, body.Error.Message)), 240)
}

func clientSaw(e *journal.Entry) string {
	status := "got " + prose.Status(e.SentStatus)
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
