package rig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/onceplane/onceplane"
)

// A Contract checks answers against a spec. It shares no code with the server's own routing or validation.
type Contract struct {
	Spec   *openapi3.T
	router routers.Router
}

// Cloud returns the contract of openapi.yaml.
var Cloud = sync.OnceValue(func() *Contract { return MustLoad([]byte(onceplane.Spec())) })

// MustLoad returns the contract of a spec, and panics if the spec or one of its examples is not valid.
func MustLoad(text []byte) *Contract {
	loader := openapi3.NewLoader()
	spec, err := loader.LoadFromData(text)
	if err == nil {
		err = spec.Validate(loader.Context)
	}
	if err != nil {
		panic(err)
	}
	router, err := gorillamux.NewRouter(spec)
	if err != nil {
		panic(err)
	}
	return &Contract{Spec: spec, router: router}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// Checking returns a transport that fails the test on an answer that breaks the contract. A body that is
// cut short is passed on as it came, with its error.
func (c *Contract) Checking(t testing.TB, next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(r)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			response.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), iotest.ErrReader(err)))
			return response, nil
		}
		response.Body = io.NopCloser(bytes.NewReader(body))
		if err := c.check(r, response.StatusCode, response.Header, body); err != nil {
			t.Errorf("%s %s answered %d against its spec: %v\n%s", r.Method, r.URL, response.StatusCode, err, body)
		}
		return response, nil
	})
}

// check validates one answer. The answer to a route that the spec lacks must be an error of its Problem schema.
func (c *Contract) check(r *http.Request, status int, header http.Header, body []byte) error {
	if header.Get("X-Request-Id") == "" {
		return errors.New("it has no X-Request-Id")
	}
	if r.Method == http.MethodOptions && status < http.StatusBadRequest {
		return nil // a CORS preflight, which no spec describes
	}
	plain := r.Clone(r.Context())
	plain.URL.Path = strings.TrimSuffix(r.URL.Path, "/")
	plain.URL.RawPath = strings.TrimSuffix(r.URL.RawPath, "/")
	if r.Method == http.MethodHead {
		plain.Method = http.MethodGet
	}
	route, params, err := c.router.FindRoute(plain)
	if err != nil {
		return c.checkUnrouted(r, status, body)
	}
	return openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: plain, PathParams: params, Route: route},
		Status:                 status, Header: header, Body: io.NopCloser(bytes.NewReader(body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: r.Method == http.MethodHead},
	})
}

func (c *Contract) checkUnrouted(r *http.Request, status int, body []byte) error {
	schema := c.Spec.Components.Schemas["Problem"]
	if status < http.StatusBadRequest || schema == nil {
		return fmt.Errorf("the spec has no route for %s %s", r.Method, r.URL.Path)
	}
	if r.Method == http.MethodHead {
		return nil
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return schema.Value.VisitJSON(value)
}
