package mock_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// library has other habits than the shop: bare objects, other ways to page, and writes that answer with no body.
const library = "testdata/library.yaml"

const (
	mergePatch = "application/merge-patch+json"
	jsonPatch  = "application/json-patch+json"
)

func (c client) book(body string) string {
	c.t.Helper()
	return "/books/" + c.do("POST", "/books", body).is(201).at("id")
}

func TestANullNeverTurnsIntoTheSpecsExample(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	for _, update := range [][3]string{
		{"PATCH", mergePatch, `{"title": null, "subtitle": null}`},
		{"PUT", "application/json", `{"title": null, "subtitle": null}`},
		{"PATCH", jsonPatch, `[{"op": "remove", "path": "/subtitle"}]`},
	} {
		book := c.book(`{"title": "Dune", "subtitle": "One"}`)
		c.do(update[0], book, update[2], "Content-Type", update[1])
		assert.Contains(t, c.get(book).text, `"subtitle":null,"title":"Dune"`, update)
	}
}

func TestAValueThatCannotBeStoredIsRefused(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	book := c.book(`{"title": "Dune", "subtitle": null, "pages": 400}`)
	assert.Contains(t, c.do("PATCH", book, `[{"op": "replace", "path": "/pages", "value": "many"}]`, "Content-Type", jsonPatch).is(400).text, "pages")
	c.do("PATCH", book, `{"pages": "many"}`, "Content-Type", mergePatch).is(400)
	assert.Equal(t, "400", c.get(book).at("pages"))
	c.do("PUT", "/books/dune", `{"title": "Dune"}`).is(400)
}

func TestEveryTagThatTheMockGivesIsOneThatItTakes(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, library)
	book := c.book(`{"title": "Dune", "subtitle": null}`)
	patch := func(tag string, pages int) reply {
		return c.do("PATCH", book, fmt.Sprintf(`{"pages": %d}`, pages), "Content-Type", mergePatch, "If-Match", tag)
	}
	first := c.get(book).at("etag")
	patch(patch(first, 1).is(204).header.Get("ETag"), 2).is(204)
	patch(first, 3).is(412)
	patch(c.get("/books").each("etag")[0], 3).is(204)

	tag := c.do("PUT", "/books/5", `{"title": "Emma"}`).is(201).header.Get("ETag")
	c.do("DELETE", "/books/5", "").is(204)
	sandbox.Advance(time.Second)
	assert.NotEqual(t, tag, c.do("PUT", "/books/5", `{"title": "Ulysses"}`).is(201).header.Get("ETag"), "it is another book")
}

func TestAnEmptyBatchCreatesNothing(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	assert.Equal(t, "[]", c.do("POST", "/books/createMany", `[]`).is(200).text)
	assert.Equal(t, "[]", c.get("/books").text)
}

func TestOtherWaysToPage(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	for _, name := range []string{"a", "b", "c"} {
		c.book(fmt.Sprintf(`{"title": %q, "subtitle": null}`, name))
		c.do("POST", "/readers", fmt.Sprintf(`{"username": %q}`, name)).is(201)
		c.do("POST", "/loans", `{}`).is(201)
		c.do("POST", "/fines", "", "Idempotency-Key", name).is(201)
	}
	assert.Equal(t, []string{"c"}, c.get("/books?limit=2&since_id="+c.get("/books?limit=2").each("id")[1]).each("title"))

	assert.Equal(t, []string{"a", "b", "c"}, c.get("/readers").each("username", "Resources"))
	assert.JSONEq(t, `{"Resources": [{"username": "b"}], "startIndex": 2, "itemsPerPage": 1, "totalResults": 3}`, c.get("/readers?startIndex=2&count=1").text)

	last := c.get("/loans?pageSize=2&pageKey=" + c.get("/loans?pageSize=2").at("nextPageKey"))
	assert.Len(t, last.each("id", "loans"), 1)
	assert.Empty(t, last.at("nextPageKey"))

	assert.JSONEq(t, `{"content": [{"id": 3}], "number": 1, "last": true}`, c.get("/rooms?page=1&size=2").text)
	assert.JSONEq(t, `{"records": [{"id": 3}]}`, c.get("/desks?limit=2&offset="+c.get("/desks?limit=2").at("offset")).text)

	first := c.get("/fines?page[size]=2")
	assert.Len(t, first.each("id", "data"), 2)
	assert.Len(t, c.get(first.at("links.next")).is(200).each("id", "data"), 1)
}

func TestAFlagThatIsLeftOutIsFalseToAFilter(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	c.book(`{"title": "new", "subtitle": null}`)
	c.book(`{"title": "old", "subtitle": null, "archived": true}`)
	assert.Equal(t, []string{"new"}, c.get("/books?archived=false").each("title"))
	assert.Equal(t, []string{"old"}, c.get("/books?archived=true").each("title"))
}

func TestANameIsNoIDWhereTheClientPicksThat(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	c.do("POST", "/readers", `{"username": "ann", "name": "bob"}`).is(201)
	c.get("/readers/bob").is(404)
	c.do("DELETE", "/readers/bob", "").is(404)
	c.get("/readers/ann").is(200)
}

func TestAStatusThatOnlyTheServerSetsMovesWhateverWasSent(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, library)
	c.do("POST", "/loans", `{"status": "pending"}`).is(201)
	sandbox.Advance(2 * time.Minute)
	assert.Equal(t, []string{"active"}, c.get("/loans").each("status", "loans"))
}

func TestAPutThatMakesANewObjectEachTimeIsUnsafeToRetry(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, library)
	sandbox.Arm("issueFine", "bad_gateway")
	c.do("PUT", "/fines", "").is(502)
	c.do("PUT", "/fines", "").is(201)
	assert.Len(t, c.get("/fines").each("id", "data"), 2)
	assert.Equal(t, []string{"unsafe-retry"}, sandbox.Errors())
}

func TestTheJournalHasNoCredentialThatTheSpecNames(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, library)
	c.do("POST", "/readers?card=first%2Fcredential", `{"username": "second-credential"}`, "X-Shelf", "second-credential").is(201)
	shown := string(sandbox.Admin.Get("/journal").Is(200).Body)
	assert.Contains(t, shown, "card=***")
	assert.False(t, strings.Contains(shown, "first%2Fcredential") || strings.Contains(shown, `\"second-credential`), shown)
}

func TestAnEnvelopeOfASuccessSaysSo(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	assert.JSONEq(t, `{"ok": true}`, c.do("POST", c.book(`{"title": "Dune", "subtitle": null}`)+"/renew", "").is(200).text)
}

func TestAClientsOwnNamesStayAsTheyAre(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	assert.Equal(t, "0", c.do("POST", "/readers", `{"username": "0"}`).is(201).at("username"))
	c.do("PUT", "/cards/a", `{"a_b": 1}`).is(200)
	assert.JSONEq(t, `{"a_b": 1, "AB": 2}`, c.do("PUT", "/cards/a", `{"a_b": 1, "AB": 2}`).is(200).text)
}

func TestCheckTellsWhetherATagOrANameProtectsARetry(t *testing.T) {
	t.Parallel()
	const shellFunctions = `
		send() { get "$@" -H 'Content-Type: application/json'; }
		renew() { get /books/1/renew -X POST -H "If-Match: $1" || get /books/1/renew -X POST -H "If-Match: $1" || get /books/1; }
		tag=$(send /books/1 -X PUT -d '{}' -i | tr -d '\r' | sed -n 's/^Etag: //p')
		`
	for _, c := range []struct{ operation, script, want string }{
		{"renewBook", `renew "$tag"`, "recovered"},
		{"renewBook", `renew '*'`, "unsafe"},
		{"addReader", `send /readers -d '{"username": "a"}' || send /readers -d '{"username": "a"}'`, "recovered"},
		{"addReader", `send /readers -d '{"username": "a"}' || send /readers -d '{"username": "b"}'`, "unsafe"},
		{"putCard", `send /cards/a -X PUT -d '{}' || send /cards/a -X PUT -d '{}'`, "recovered"},
		{"putCard", `send /cards/a -X PUT -d '{}' || send /cards/b -X PUT -d '{}'`, "unsafe"},
	} {
		t.Run(c.operation+" "+c.want, func(t *testing.T) {
			t.Parallel()
			got := runCheck(t, shopper(t, shellFunctions+c.script), "--spec="+library, "--fault=drop_after", "--operation="+c.operation)
			assert.Equal(t, map[string]string{c.operation + " drop_after": c.want}, got.outcomes())
		})
	}
}

func TestTuplesAndMembersByPattern(t *testing.T) {
	t.Parallel()
	c, _ := open(t, library)
	made := c.do("POST", "/shelves", `{"counts": {"en": 3}}`).is(201)
	assert.Equal(t, "3", made.at("counts.en"))
	assert.Contains(t, made.text, `"place":[0,"left"]`)
	c.do("POST", "/shelves", `{"counts": {"en": "three"}}`).is(400)
}
