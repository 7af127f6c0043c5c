package mock_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file makes valid requests from a spec.

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// generate returns a request's path, body and headers. The ids fill the path's first parameters. The members are set
// in the body, and in the required parameters of their names.
func generate(op *openapi.Operation, ids []string, members schema.Members, random *rand.Rand) (path, body string, headers []string) {
	filler := schema.Filler{Side: schema.Request, Now: time.Now(), Seed: random.Uint64()}
	n := 0
	path = placeholder.ReplaceAllStringFunc(op.Path, func(string) string { n++; return url.PathEscape(cmp.Or(ids[n-1], "1")) })
	path, fixed, _ := strings.Cut(path, "?")
	query, _ := url.ParseQuery(fixed)
	for _, p := range op.Parameters {
		switch value := filler.Fill(p.Schema, members[p.Name], p.Example); {
		case !p.Required || query.Has(p.Name):
		case p.In == infer.InQuery:
			addFields(query, p.Name, value)
		case p.In == infer.InHeader:
			headers = append(headers, p.Name, schema.Text(value))
		}
	}
	if op.IfMatch != nil {
		headers = append(headers, "If-Match", "*")
	}
	members = maps.Clone(members)
	switch key := op.KeyPlace(); key.In {
	case infer.InHeader:
		headers = append(headers, key.Name, uuid.NewString())
	case infer.InQuery:
		query.Set(key.Name, uuid.NewString())
	case infer.InBody:
		members[key.Name] = fmt.Sprint(random.Uint64())
	}
	if len(op.Bodies) > 0 {
		b := op.Bodies[max(0, slices.IndexFunc(op.Bodies, func(b openapi.Body) bool { return openapi.IsJSON(b.MediaType) }))]
		var given any
		if len(members) > 0 {
			given = members
		}
		value, contentType := filler.Fill(b.Schema, given, b.Example), ""
		if op.Role == openapi.Create {
			value = withOneAtLeast(&filler, b.Schema, value, op.Batch)
		}
		body, contentType = encodeBody(b.MediaType, value)
		headers = append(headers, "Content-Type", contentType)
	}
	return path + "?" + query.Encode(), body, headers
}

func encodeBody(mediaType string, value any) (body, contentType string) {
	form := url.Values{}
	for name, member := range schema.AsObject(value) {
		addFields(form, name, member)
	}
	switch mediaType {
	case "application/x-www-form-urlencoded":
		return form.Encode(), mediaType
	case "multipart/form-data":
		var text bytes.Buffer
		parts := multipart.NewWriter(&text)
		for name, values := range form {
			for _, value := range values {
				_ = parts.WriteField(name, value) // it is a buffer
			}
		}
		_ = parts.Close()
		return text.String(), parts.FormDataContentType()
	}
	return string(schema.Encode(value)), mediaType
}

func addFields(form url.Values, name string, value any) {
	items := schema.AsList(value)
	if len(items) == 0 {
		items = []any{value}
	}
	for _, item := range items {
		if text, isText := item.(string); isText {
			form.Add(name, text)
		} else {
			form.Add(name, string(schema.Encode(item)))
		}
	}
}

// withOneAtLeast gives an item to an empty batch, which would create nothing. The batch is the body, or its member several.
func withOneAtLeast(filler *schema.Filler, s *schema.Schema, body any, several string) any {
	if members := schema.AsObject(body); members[several] != nil {
		members[several] = withOneAtLeast(filler, s.At(several), members[several], "")
	}
	if items := schema.AsList(body); items != nil && len(items) == 0 {
		return []any{filler.Fill(s.Items(), nil, nil)}
	}
	return body
}
