package openapi

import (
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

func (s *Spec) securitySchemes() []*source.Node {
	return slices.Concat(s.document.Get("components", "securitySchemes").Members(),
		s.document.Get("securityDefinitions").Members())
}

func (s *Spec) findAPIKeys() {
	for _, scheme := range s.securitySchemes() {
		if scheme.Get("type").Text() == "apiKey" {
			s.apiKeys = append(s.apiKeys, infer.Place{In: scheme.Get("in").Text(), Name: scheme.Get("name").Text()})
		}
	}
}

// NoteCredentials tells the secrets of each API key in a request, which the spec may give any name. The spec may be nil.
func (s *Spec) NoteCredentials(r *http.Request, secrets *secret.Masker) {
	if s == nil {
		return
	}
	for _, key := range s.apiKeys {
		switch key.In {
		case infer.InHeader:
			value := r.Header.Get(key.Name)
			secrets.See(value[strings.LastIndex(value, " ")+1:])
		case infer.InQuery:
			for pair := range strings.SplitSeq(r.URL.RawQuery, "&") { // as it was written, since the journal has it so
				value, found := strings.CutPrefix(pair, key.Name+"=")
				if found {
					secrets.See(value)
				}
			}
		}
	}
}
