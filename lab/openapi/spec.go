// Package openapi understands an OpenAPI document that someone else wrote: its routes, its keys, and what each
// operation does to which collection. It goes by the document's shape, and knows no vendor. A flaw in the document
// costs only what it touches. The mock, the proxy and `inspect` all read what it finds. It knows no database.
package openapi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// A Spec does not change once it is loaded, and is safe for concurrent use.
type Spec struct {
	Title string
	// BasePath is the path of the first server, with no trailing slash.
	BasePath    string
	Operations  []*Operation
	Collections []*Collection
	// Tokens are the OAuth token URLs that the spec has no operation for.
	Tokens   []*Operation
	Warnings []string
	// Requests describes requests, with the user's corrections.
	Requests *infer.API

	document    *source.Document
	schemas     *schema.Reader
	methods     []string // the usual ones, and then any others that it has
	apiKeys     []infer.Place
	commonError *Response // the one that most operations declare, or nil
}

// Load reads a spec. The hints are the user's corrections.
func Load(files source.Files, hints infer.Hints) (*Spec, error) {
	corrections, err := infer.New(hints)
	if err != nil {
		return nil, err
	}
	document, err := source.Load(files)
	if err != nil {
		return nil, err
	}
	s := &Spec{
		Title: cmp.Or(document.Get("info", "title").Text(), "API"), Warnings: document.Warnings,
		document: document, schemas: schema.NewReader(document), Requests: corrections, methods: slices.Clone(methods),
	}
	if err := s.readOperations(); err != nil {
		return nil, fmt.Errorf("%s: %w", files.Spec, err)
	}
	switch {
	case len(s.Operations) > 0:
	case len(cmp.Or(document.Get("webhooks"), document.Get("x-webhooks")).Members()) > 0:
		s.warn("the spec has only webhooks, which are requests that the API sends; it has no route")
	default:
		return nil, fmt.Errorf(`%s: the spec has no operation under "paths"%s`, files.Spec, because(s.Warnings))
	}
	if err := s.findRoles(corrections); err != nil {
		return nil, err
	}
	for _, op := range s.Operations {
		op.idempotent = corrections.IsIdempotent(op.Name)
		if err := op.findKey(corrections.Keys()); err != nil {
			return nil, fmt.Errorf("%s: %w", op.Name, err)
		}
	}
	s.addTokens()
	s.findAPIKeys()
	s.findCommonError()
	s.Warnings = append(s.Warnings, s.schemas.Warnings...)
	return s, nil
}

func because(warnings []string) string {
	if len(warnings) == 0 {
		return ""
	}
	return "; " + warnings[0]
}

// AllWarnings adds to Warnings those that take a look at every example, or at every write's members.
func (s *Spec) AllWarnings() []string {
	return slices.Concat(s.Warnings, s.schemas.BadExamples(), s.conversions())
}

// conversions has a sentence for each write that may be sent a value which its object cannot hold.
func (s *Spec) conversions() (sentences []string) {
	for _, op := range s.Operations {
		if op.Role != Create && op.Role != Update {
			continue
		}
		var names []string
		for _, sent := range op.SentSchemas() {
			names = append(names, op.Collection.Primary.Item.Narrower(sent)...)
		}
		if names != nil {
			const sentence = "%s allows values of %s that no response does; the mock converts or drops those"
			sentences = append(sentences, fmt.Sprintf(sentence, op.Name, english.WordSeries(names, "and")))
		}
	}
	return sentences
}

// Unenforced has a sentence for each keyword of the schemas that no request or response is held to in full.
func (s *Spec) Unenforced() []string { return s.schemas.Unenforced() }

// Summary sums up AllWarnings in one line. It is empty if there are none.
func (s *Spec) Summary() string {
	all := s.AllWarnings()
	if len(all) == 0 {
		return ""
	}
	count := english.Plural(len(all), "warning", "")
	return fmt.Sprintf("the spec has %s, which `onceplane inspect` lists; the first: %s", count, all[0])
}

// JSON returns the spec as one file, with its overlays applied.
func (s *Spec) JSON() []byte { return s.document.AppendJSON(nil) }
