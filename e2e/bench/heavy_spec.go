package main

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// heavySpec has a list that pages by offset, and a tree whose every node is one of four choices.
const heavySpec = `
openapi: 3.1.0
paths:
  /files:
    post:
      requestBody: &file {content: {application/json: {schema: {$ref: "#/File"}}}}
      responses: {201: *file}
    get:
      parameters:
        - {in: query, name: offset, schema: {type: integer}}
        - {in: query, name: limit, schema: {type: integer}}
      responses: {200: {content: {application/json: {schema: {items: {$ref: "#/File"}}}}}}
  /rules:
    post:
      requestBody: &tree {content: {application/json: {schema: {$ref: "#/Tree"}}}}
      responses: {201: *tree}
File: {properties: {id: {type: integer}, text: {type: string}}}
Tree:
  properties: {id: {type: integer}, args: {items: {$ref: "#/Tree"}}}
  oneOf:
    - properties: {op: {const: and}}
    - properties: {op: {const: or}}
    - properties: {op: {const: xor}}
    - properties: {op: {const: not}}
`

// specCases are the heavy cases that need a spec.
func (o *options) specCases(upstreamFlag string) ([]heavyCase, error) {
	file := filepath.Join(o.dir, "heavy.yaml")
	mocked := []string{"--spec=" + file}
	proxied := []string{"--spec=" + file, upstreamFlag}
	return []heavyCase{
		{name: "500 trees of a recursive `oneOf` to the mock, %d levels deep", size: 40, flags: mocked, load: postDeepTrees},
		{name: "The same through the proxy, %d levels deep", size: 40, flags: proxied, load: postDeepTrees},
		{name: "One such tree of %d nodes to the mock", size: 50_000, flags: mocked, load: postWideTree},
		{name: "Six clients list %d objects of 900 KB by offset", size: 200, flags: mocked,
			prepare: storeFiles, load: listFiles},
	}, os.WriteFile(file, []byte(heavySpec), 0o600)
}

func (s *heavyServer) userAPI() *sandbox {
	return &sandbox{ctx: s.ctx, addr: strings.TrimPrefix(s.apiURL(), "http://")}
}

func (s *heavyServer) post(times int, path, body string) {
	api := s.userAPI()
	for range times {
		api.send(http.MethodPost, path, "application/json", body)
	}
	s.err = cmp.Or(s.err, api.err)
}

// tree has the member that tells the choices apart last, and takes the last choice.
func tree(depth, leaves int) string {
	inner := strings.Repeat(`{"op":"not"},`, leaves-1) + `{"op":"not"}`
	return strings.Repeat(`{"args":[`, depth) + inner + strings.Repeat(`],"op":"not"}`, depth)
}

func postDeepTrees(s *heavyServer, depth int) { s.post(500, "/rules", tree(depth, 1)) }

func postWideTree(s *heavyServer, nodes int) { s.post(1, "/rules", tree(40, nodes-40)) }

func storeFiles(s *heavyServer) {
	s.post(200, "/files", fmt.Sprintf(`{"text": %q}`, strings.Repeat("a", 900_000)))
}

// listFiles has each client ask for all in one page, which is refused, and then for the largest pages that fit.
func listFiles(s *heavyServer, count int) {
	const fitting = 18
	api := s.userAPI()
	atOnce(s, 6, func() error {
		_, err := api.try(http.MethodGet, fmt.Sprintf("/files?limit=%d", count), "", "")
		if !strings.Contains(fmt.Sprint(err), "limit of 16 MiB") {
			return fmt.Errorf("a page of %d was not refused by its limit: %w", count, err)
		}
		for offset := 0; offset < count; offset += fitting {
			target := fmt.Sprintf("/files?offset=%d&limit=%d", offset, min(fitting, count-offset))
			if _, err := api.try(http.MethodGet, target, "", ""); err != nil {
				return err
			}
		}
		return nil
	})
}
