package probe

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
)

// This file has the ways in which a trial sends a request. Each takes a note, which tells the reader what was sent.

const (
	// mostSent bounds the requests of one round. After that they get no response, which proves nothing.
	mostSent = 100
	// mostRetries is how often a request is sent again within --patience.
	mostRetries = 12

	underFreshKey = "the same request with a new key"
)

func (t *trial) record(note string, r request, got *proxy.Answer) *answer {
	t.sent[got.Seq] = note
	t.sentInRound++
	if r.Method != http.MethodGet {
		t.wrote = true
		t.isSettled = false
	}
	got.ReturnedID = t.baseline.OfCopies([]journal.Entry{*got.Entry}).ReturnedID(got.Seq)
	return newAnswer(r, got)
}

func (t *trial) nextRound() {
	t.round++
	t.sentInRound = 0
}

// context has ended already if the round has used up its requests.
func (t *trial) context(adding int) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(t.ctx)
	if t.sentInRound+adding > mostSent {
		cancel()
	}
	return ctx, cancel
}

// sendOnce gives up after the limit, if that is not 0.
func (t *trial) sendOnce(note string, r request, limit time.Duration) *answer {
	ctx, cancel := t.context(1)
	defer cancel()
	if limit > 0 {
		defer time.AfterFunc(limit, cancel).Stop()
	}
	return t.record(note, r, t.taken.Send(ctx, t.experiment.name, r.Request))
}

// send waits out a rate limit.
func (t *trial) send(note string, r request) *answer { return t.persist(note, r, (*answer).throttled) }

// persist sends the request until its response is no reason to wait, or --patience is over.
func (t *trial) persist(note string, r request, mustWait func(*answer) bool) *answer {
	patience := t.options.Patience
	deadline := time.Now().Add(patience)
	pause := 50 * time.Millisecond
	for retries := 1; ; retries++ {
		a := t.sendOnce(note, r, t.limit())
		left := time.Until(deadline)
		if !mustWait(a) || left <= 0 || retries > mostRetries {
			return a
		}
		if retries == mostRetries {
			pause = left
		}
		seconds, _ := strconv.Atoi(a.Header.Get("Retry-After"))
		if !t.sleep(min(left, max(pause, time.Duration(seconds)*time.Second))) {
			return a
		}
		pause = 2 * min(pause, patience/mostRetries)
	}
}

// limit is how long a request may wait for its response, since a server may block a key by keeping its requests
// waiting. The command's own has only the upstream's limit.
func (t *trial) limit() time.Duration {
	if !t.wrote {
		return 0
	}
	return t.options.Patience + 3*t.subject.took()
}

// sleep reports false if the probe was interrupted.
func (t *trial) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-t.ctx.Done():
		return false
	}
}

// first sends the command's own request, whose response the command is to get.
func (t *trial) first() *answer {
	t.reply = t.send("the command's request", t.own)
	took := t.reply.Entry.Ended.Real.Sub(t.reply.Entry.Started.Real)
	t.subject.slowest.Store(int64(max(t.subject.took(), took)))
	return t.reply
}

// control sends the command's request under a new key, once, to see what the key has to do with a response.
func (t *trial) control() *answer { return t.controlOf(t.own) }

// controlOf waits for the control's work, so that no later window takes it for a copy's.
func (t *trial) controlOf(r request) *answer {
	if t.controls[r] != nil {
		return t.controls[r]
	}
	w := t.openWindow()
	t.controls[r] = t.send(underFreshKey, r.withFreshKey())
	if t.controls[r].accepted() {
		t.awaitWork(w)
	}
	return t.controls[r]
}

// together returns the responses in the order of the journal.
func (t *trial) together(note string, requests []request) (answers []*answer) {
	ctx, cancel := t.context(len(requests))
	defer cancel()
	plain := xslices.Map(requests, func(r request) *proxy.Request { return r.Request })
	for i, got := range t.taken.Together(ctx, t.experiment.name, plain) {
		answers = append(answers, t.record(note, requests[i], got))
	}
	return slices.SortedFunc(slices.Values(answers), func(a, b *answer) int { return cmp.Compare(a.Seq, b.Seq) })
}

func (t *trial) hangUp(pause time.Duration) *answer {
	got := t.taken.HangUp(t.ctx, t.experiment.name, t.own.Request, pause)
	return t.record("the command's request; the probe then hung up", t.own, got)
}

// underFreshKeys repeats an experiment that has held, since luck in timing may have hidden a flaw. It returns only a flaw.
func (t *trial) underFreshKeys(times int, experiment func(*trial) *finding) *finding {
	own := t.own
	reply := t.reply
	defer func() {
		t.own = own
		t.reply = reply
	}()
	for range times {
		t.nextRound()
		t.own = own.withFreshKey()
		found := experiment(t)
		if found.broken() {
			return found
		}
		if found != nil {
			break
		}
	}
	return nil
}
