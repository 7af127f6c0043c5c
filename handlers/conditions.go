package handlers

import (
	"errors"
	"net/http"

	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// notModified ends a read with a 304 and this tag.
type notModified etag.Tag

func (notModified) Error() string { return "not modified" }

// precondition returns the check that the rules run on the request's target, inside the transaction.
func (op *operation) precondition(c *pipeline.Call) (func(*api.Resource) error, error) {
	required := op.Class == journal.ClassConditional
	header := c.Request.Header
	if !op.conditional || !required && header["If-Match"] == nil && header["If-None-Match"] == nil {
		return nil, nil
	}
	conditions, err := etag.Parse(c.Request)
	if err != nil {
		return nil, err
	}
	conditions.Required = required
	return func(r *api.Resource) error {
		tag := sandbox.ETag(c.Sandbox, r)
		err := conditions.Check(tag)
		if refusal, ok := errors.AsType[*etag.Error](err); ok && refusal.Status == http.StatusNotModified {
			return notModified(tag)
		}
		return err
	}, nil
}
