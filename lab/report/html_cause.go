package report

import (
	"cmp"

	"github.com/onceplane/onceplane/lab/run"
)

// An htmlCause is a [cause], with all that the text says of it.
type htmlCause struct {
	*run.Problem
	Run *htmlRun
	// IsWarning says that its run was good all the same.
	IsWarning bool
	Why       string
	// Own are the requests among its proof that the method sent itself.
	Own []ownRequest
	// Others names the other runs that the same change would mend.
	Others string
}

type ownRequest struct {
	Seq                  int64
	Line, Key, Sent, Got string
	IsFlaw               bool
}

func newHTMLCause(report *run.Report, c *cause, shown *htmlRun) htmlCause {
	h := htmlCause{Problem: c.problem, Run: shown, IsWarning: c.run.Outcome == report.Method.Good, Why: why(c.problem)}
	if len(c.others) > 0 {
		h.Others = alsoIn(c)
	}
	for _, seq := range c.problem.Requests {
		e := c.run.Entry(seq)
		if e == nil || c.run.Sent[seq] == "" {
			continue
		}
		own := ownRequest{
			Seq:    seq,
			Line:   requestLine(e, 120),
			Sent:   c.run.Sent[seq],
			Got:    response(e),
			IsFlaw: seq == c.problem.Culprit,
		}
		if e.Key != "" {
			own.Key = cmp.Or(e.KeyName, e.Operation.KeyName) + ": " + e.Key
		}
		h.Own = append(h.Own, own)
	}
	return h
}
