package mock

import (
	"bytes"
	"cmp"
	"context"
	"net/http"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
)

// maxBody is far above what an object may have, since a file is counted and not stored.
const maxBody = 32 << 20

// A Mock is safe for concurrent use.
type Mock struct {
	// Operations are the spec's, and then its token routes.
	Operations []*journal.Operation

	spec       *openapi.Spec
	label      journal.Label
	folder     string // what the ids of its stored objects start with
	cloud      *core.Cloud
	operations map[*openapi.Operation]*operation
	pipeline   http.Handler
}

// New makes the spec's operations known to the lab.
func New(shared pipeline.Shared, api *userapi.API) (_ *Mock, err error) {
	spec := api.Spec
	m := &Mock{
		spec: spec, label: api.Label, folder: api.Folder, cloud: shared.Cloud,
		operations: map[*openapi.Operation]*operation{},
	}
	reads := m.readsByPrimary()
	for _, op := range spec.Operations {
		m.operations[op] = m.describe(op, reads)
		m.Operations = append(m.Operations, m.operations[op].described)
	}
	shared.Strays = nil // it would claim every request, since it takes any credential
	config := pipeline.Config{
		Name:       m.label.API,
		Qualified:  m.label.Qualifies,
		KeyScope:   keyScope + m.folder,
		API:        stages{m},
		Operations: m.Operations,
		MaxBody:    maxBody,
	}
	m.pipeline, err = pipeline.New(shared, config)
	for _, op := range spec.Tokens {
		token := op.Describe(m.label)
		token.Unlisted = true
		m.operations[op] = &operation{described: token}
		m.Operations = append(m.Operations, token)
		shared.Sandboxes.Register(token)
	}
	return m, err
}

// A visitor is a sandbox, as its port knows it.
type visitor struct {
	sandbox string
	secrets *secret.Masker
}

type visitorKey struct{}

// For returns the mock as one sandbox has it, to be put behind a gateway. The secrets learn the credentials that
// it is sent.
func (m *Mock) For(sandbox string, secrets *secret.Masker) gateway.Surface {
	return gateway.Surface{
		Claims: func(*http.Request) bool { return true },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			m.spec.NoteCredentials(r, secrets)
			m.pipeline.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitorKey{}, visitor{sandbox, secrets})))
		}),
	}
}

// stages is the mock as a [pipeline.API].
type stages struct{ *Mock }

// A request is what the stages learn of a call before its transaction.
type request struct {
	*openapi.Match
	*openapi.Input
	steps   []string // of the path
	folder  string   // the mock's
	key     string
	invalid error
}

func (stages) Secrets(c *pipeline.Call) *secret.Masker {
	return c.Request.Context().Value(visitorKey{}).(visitor).secrets
}

// Authenticate takes any credential, and none. All are one principal, since a client may renew its token between
// attempts.
func (s stages) Authenticate(c *pipeline.Call) (err error) {
	c.Sandbox, err = s.cloud.DB.Sandbox(c.Request.Context().Value(visitorKey{}).(visitor).sandbox)
	c.Principal = "anyone"
	return err
}

func (s stages) Resolve(c *pipeline.Call, header http.Header) error {
	r := c.Request
	match := s.spec.Match(r, r.URL.EscapedPath())
	if match == nil {
		shown := s.Secrets(c).Hide(journal.Clip(r.URL.Path))
		contract.NoRoute(&c.Entry, r.Method, shown, s.spec.Nearest(r.Method, r.URL.Path))
		return s.spec.NoMatch(r, header)
	}
	s.spec.NoteUse(&c.Entry, match, r, s.Secrets(c).Hide)
	if err := inflight.Take(r.Context(), int64(schema.DecodedSize(c.Body)-len(c.Body))); err != nil { // the text is counted
		return err
	}
	q := &request{Match: match, steps: match.Steps(), folder: s.folder}
	q.Input, q.invalid = match.Read(r, wire.WithoutNewMember(c.Body))
	op := s.operations[match.Operation]
	c.State = q
	c.Operation = op.described
	if op.withID != nil && q.picksID() {
		c.Operation = op.withID
	}
	s.identify(c, q)
	c.Entry.Collection, c.Entry.Target = q.addresses()
	c.Rules.Target = c.Entry.Target
	return nil
}

// identify finds the request's key and fingerprint. At an endpoint of many operations it also finds which is called.
func (s stages) identify(c *pipeline.Call, q *request) {
	body := bytes.NewReader(c.Body)
	var called *infer.Request
	switch {
	case c.Operation.Endpoint:
		declared := &infer.Declared{Operation: c.Operation, Key: q.KeyPlace()}
		called = s.spec.Requests.Describe(c.Request, body, nil, declared)
		c.Operation = called.Operation
	case c.Operation.Writes() || len(c.Body) > 0:
		called = s.spec.Requests.Identify(c.Request, body, q.KeyPlace())
	default:
		return
	}
	c.Entry.Fingerprint = called.Fingerprint
	q.key = called.Key
	if called.UndeclaredKey != "" && c.Operation.Writes() {
		c.Entry.Key = called.Key
		c.Entry.UndeclaredKey = called.UndeclaredKey
	}
}

func (s stages) Validate(c *pipeline.Call) error {
	return c.State.(*request).invalid
}

func (s stages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := pipeline.CallFrom(r.Context())
	x := newExchange(s.spec, c, core.TxFrom(r.Context()))
	if err := x.serve(w); err != nil {
		pipeline.Fail(s, w, c, err)
	}
}

func (s stages) Fail(w http.ResponseWriter, c *pipeline.Call, err error) {
	p := problem.From(err)
	var op *openapi.Operation
	if q, ok := c.State.(*request); ok {
		op = q.Operation
	}
	if p.Code == string(refusal.ValidationFailed) {
		p.Status = op.InvalidStatus()
	}
	if p.Status >= http.StatusInternalServerError && c.Operation != nil && c.Operation.Class == journal.ClassRepeats {
		p.Retryable = false
	}
	s.send(w, op, p)
}

// send answers with an error in the spec's shape, or else as problem+json.
func (m *Mock) send(w http.ResponseWriter, op *openapi.Operation, p refusal.Problem) {
	p.Title = cmp.Or(http.StatusText(p.Status), p.Title)
	p.RequestID = w.Header().Get("X-Request-Id")
	body, mediaType := m.spec.Failure(op, p)
	if mediaType == "" {
		problem.Send(w, p)
		return
	}
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(p.Status)
	_, _ = w.Write(body) // it is a buffer
}
