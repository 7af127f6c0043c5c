package wire

import (
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// An Exchange is one request and its response. The caller of [Wire.Serve] sets the exported fields.
type Exchange struct {
	Request *http.Request
	// Body is the request's, decompressed. A server that does not hold it sets the entry's Request and Fingerprint itself.
	Body []byte
	// Entry is the request in the journal. It needs an Operation. The wire fills in what it can see, and the
	// server adds what only it knows: who sent the request, and what became of the work. It also sets Reach, by
	// which it keeps faults off a request that it refuses.
	Entry  *journal.Entry
	Server Server

	// Secrets, if set, hide credentials before the journal gets them.
	Secrets *secret.Masker

	// Hit is the armed fault that has been set aside for this request, or nil. If it is none of [Faults], the
	// server has offered it, and carries it out with the methods of the exchange.
	Hit *fault.Hit

	wire     *Wire
	client   http.ResponseWriter
	fault    *Fault    // the row of Hit; nil if the server offers that fault itself
	own      *Response // the server's; nil if it never gave one
	sent     *Response // what the client is to get
	delivery journal.Delivery
	answered bool // a fault has answered the client while the work went on
	closed   bool // the entry is complete

	hungUp atomic.Pointer[journal.Moment] // when the client left, if that is watched for
}

// A Server is what the wire can ask of the server behind it.
type Server interface {
	// Now is the time on the sandbox's clock.
	Now() time.Time
	// Fail writes an error of the wire's in the API's own shape.
	Fail(*Response, Failure)
}

// A Failure is an error that the wire gives in the server's name.
type Failure struct {
	Status int
	Detail string
	// MayHaveRun is false if the request is known to have had no effect.
	MayHaveRun bool
}

// errStop is what a [Fault.Before] returns once it has dealt with the client itself.
var errStop = errors.New("a fault stopped the request")

// before chooses a fault and runs its first half. It reports whether the server is to get the request.
func (x *Exchange) before() bool {
	if x.Entry.Reach != journal.ReachedNothing {
		x.choose()
	}
	if x.fault == nil || x.fault.Before == nil {
		return true
	}
	err := x.fault.Before(x)
	if err != nil && !errors.Is(err, errStop) {
		x.AnswerAsServer(x.newResponse())
		x.Server.Fail(x.own, Failure{Status: http.StatusServiceUnavailable, Detail: fmt.Sprintf("The request was not run: %v.", err)})
	}
	return err == nil
}

func (x *Exchange) choose() {
	x.Hit = x.wire.Faults.Choose(x.Entry)
	if x.Hit == nil {
		return
	}
	x.fault = find(x.Hit.Kind)
	*x.own = *x.newResponse() // another response may be sent in its place
}

// after lets go of work that was held until now, and runs the fault's second half.
func (x *Exchange) after() {
	ctx := x.Request.Context()
	faults := x.wire.Faults
	switch {
	case x.Entry.Outcome == journal.InFlight:
		_ = faults.FoundInFlight(ctx, x.Entry.Key) // it fails only if the client is gone
	case x.Entry.Committed && !x.answered:
		_ = faults.Committed(ctx, x.Hit)
	}
	if x.fault != nil && x.fault.After != nil && x.Entry.Reach == journal.ReachedHandler {
		x.fault.After(x)
	}
}

func (x *Exchange) send() {
	switch {
	case x.answered:
	case x.delivery == journal.Delivered:
		x.sent.SendTo(x.client)
		if x.sent.Rest != nil && x.sent.streamTo(x.client) != nil {
			panic(http.ErrAbortHandler) // or the part would pass for the whole
		}
	case x.delivery == journal.Truncated:
		x.sent.flushStart(x.client, len(x.sent.Body)/2)
		fallthrough
	default:
		panic(http.ErrAbortHandler) // net/http closes the connection
	}
}
