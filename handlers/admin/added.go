package admin

import (
	"bytes"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-chi/chi/v5"
	"github.com/oapi-codegen/runtime"

	"github.com/onceplane/onceplane/resources/sandbox"
)

// addedRoutes has the operations that are newer than [ServerInterface]. That interface is released, so it may gain no method.
func (s server) addedRoutes() chi.Router {
	const under = "/_onceplane/sandboxes/{id}"
	router := chi.NewRouter()
	router.Get(under+"/state", s.sending(exportState))
	router.Put(under+"/state", s.sending(asJSON(importState)))
	router.Get(under+"/contract", s.sending(asJSON(getContract)))
	router.Get(under+"/fault-choices", s.sending(asJSON(s.getFaultChoices)))
	router.Get(under+"/collections", s.sending(asJSON(s.listCollections)))
	router.Get(under+"/resources", s.sending(asJSON(listResources)))
	return router
}

// An adapter gives the response to a request that has passed the spec.
type adapter[T any] func(*sandbox.Sandbox, *http.Request) (T, error)

func (s server) sending(respond adapter[[]byte]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body []byte
		id := chi.URLParam(r, "id")
		if r.URL.RawPath != "" { // only then is it escaped
			id, _ = url.PathUnescape(id) // net/http has done so once
		}
		sandbox, err := s.sandboxes.Get(id)
		if err == nil {
			body, err = respond(sandbox, r)
		}
		if err != nil {
			fail(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body) // fails only if the client is gone
	}
}

func asJSON[T any](respond adapter[T]) adapter[[]byte] {
	return func(sandbox *sandbox.Sandbox, r *http.Request) ([]byte, error) {
		value, err := respond(sandbox, r)
		if err != nil {
			return nil, err
		}
		var body bytes.Buffer
		err = runtime.JSONMarshalWrite(&body, value)
		return body.Bytes(), err
	}
}

func getContract(sandbox *sandbox.Sandbox, _ *http.Request) (Contract, error) {
	return sandbox.Contract(), nil
}
