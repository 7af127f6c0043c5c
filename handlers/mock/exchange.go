package mock

import (
	"errors"
	"math/rand/v2"
	"net/http"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// An exchange is one request within its transaction.
type exchange struct {
	*request
	spec   *openapi.Spec
	call   *pipeline.Call
	tx     *core.Tx
	random *rand.Rand
	filler schema.Filler
	// fails says that a fault wants the work that the request starts to fail.
	fails bool

	// paths has the stored path for each start of the request's, by its number of steps.
	paths []string
	// above are the objects that the path passes through, and subject is the one that the operation is about. Each
	// is nil if it need not exist.
	above   []*item
	subject *item

	effects []core.Effect
	reply
}

func newExchange(spec *openapi.Spec, c *pipeline.Call, tx *core.Tx) *exchange {
	q := c.State.(*request)
	x := &exchange{
		request: q, spec: spec, call: c, tx: tx, fails: tx.NextOperationFails(),
		reply:  reply{response: q.Success, header: http.Header{}},
		random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
		filler: schema.Filler{Now: tx.Sandbox.CreatedAt}, // so that a read is the same each time
	}
	if x.Role.Writes() {
		x.filler = schema.Filler{Now: tx.Now, Seed: rand.Uint64()}
	}
	return x
}

func (x *exchange) serve(w http.ResponseWriter) error {
	if err := x.findObjects(); err != nil {
		return err
	}
	err := x.checkPrecondition()
	if unmet, ok := errors.AsType[*etag.Error](err); ok && unmet.Status == http.StatusNotModified {
		w.Header().Set("ETag", string(x.tag(x.subject)))
		w.WriteHeader(unmet.Status)
		return nil
	}
	if err != nil {
		return err
	}
	if x.Role.Writes() && !x.call.Operation.Writes() { // a query, at an endpoint that takes mutations too
		x.show(x.subject)
		x.send(w)
		return nil
	}
	if err := x.act(); err != nil {
		return err
	}
	if err := x.storeRelated(); err != nil {
		return err
	}
	x.tx.Effects = x.effects // the core's say "object", and count a write's jobs
	x.send(w)
	return nil
}

// act does what the operation's role says.
func (x *exchange) act() error {
	switch {
	case x.GivesToken:
		x.giveToken()
	case x.Role == openapi.Create, x.Role == openapi.Update && x.subject == nil:
		return x.create()
	case x.Role == openapi.Update:
		return x.update()
	case x.Clears:
		return x.clear()
	case x.Role == openapi.Delete:
		return x.delete()
	case x.Role == openapi.Action:
		return x.perform()
	case x.ListsObjects():
		return x.list()
	default:
		x.show(x.subject)
	}
	return nil
}

func (x *exchange) record(verb core.Verb, noun, id string) {
	x.effects = append(x.effects, core.Effect{Verb: verb, Type: noun, ID: secret.HideID(id)})
}

// tag is empty for an object that does not exist.
func (x *exchange) tag(it *item) etag.Tag {
	if it == nil {
		return ""
	}
	return sandbox.ETag(x.tx.Sandbox, &it.Resource)
}

// checkPrecondition heeds If-Match and If-None-Match only where the spec declares one, as it does a key.
func (x *exchange) checkPrecondition() error {
	if x.IfMatch == nil && x.Parameter("header", "If-None-Match") == nil || x.subject == nil && !x.NamesItem() {
		return nil
	}
	conditions, err := etag.Parse(x.call.Request)
	if err != nil {
		return err
	}
	conditions.Required = x.IfMatch != nil && x.IfMatch.Required && x.subject != nil
	return conditions.Check(x.tag(x.subject))
}

func (x *exchange) giveToken() {
	const anHour = 3600
	members := schema.Members{
		"access_token": uuid.NewString(), "refresh_token": uuid.NewString(),
		"token_type": "Bearer", "expires_in": schema.Int(anHour),
	}
	scope := schema.AsObject(x.Body)["scope"]
	if scope != nil {
		members["scope"] = scope
	}
	x.put(nil, members)
}
