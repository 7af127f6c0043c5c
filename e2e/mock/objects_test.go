package mock_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const form = "application/x-www-form-urlencoded"

// order makes one, and returns its path.
func (c client) order(item string) string {
	c.t.Helper()
	return "/orders/" + c.do("POST", "/orders", fmt.Sprintf(`{"item": %q}`, item)).is(201).at("order.id")
}

func TestACreateStoresAnObjectOfTheItemsSchema(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop)
	assert.True(t, strings.HasSuffix(c.url, "/v2"), c.url)
	sandbox.Advance(24 * time.Hour)

	made := c.do("POST", "/orders", `{"item": "tea", "labels": {"a": "b"}}`).is(201)
	assert.Regexp(t, `^\d+$`, made.at("order.id"))
	assert.Equal(t, c.url+"/orders/"+made.at("order.id"), made.header.Get("Location"))
	assert.Equal(t, "tea b 1 post", strings.Join([]string{made.at("order.item"), made.at("order.labels.a"), made.at("order.quantity"), made.at("order.carrier")}, " "))
	assert.Regexp(t, `^W\d{3}$`, made.at("order.warehouse"))
	assert.Contains(t, made.text, `"coupon":null`)
	assert.NotRegexp(t, "tracking|errors", made.text)
	created, err := time.Parse(time.RFC3339, made.at("order.created_at"))
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), created, time.Hour, "it is the sandbox's clock")
	assert.Equal(t, made.value("order"), c.get(made.header.Get("Location")).is(200).value("order"))
}

func TestAFormsFieldsGoWhereTheNamesMatch(t *testing.T) {
	t.Parallel()
	c, _ := open(t, shop)
	order := c.order("tea")
	note := c.do("POST", order+"/notes", "BodyText=a+%26+b&Pinned=true", "Content-Type", form).is(200)
	assert.Regexp(t, `^NT[0-9a-f]{32}$`, note.at("sid"))
	assert.JSONEq(t, fmt.Sprintf(`{"sid": %q, "order_id": %s, "body_text": "a & b", "pinned": true}`, note.at("sid"), order[len("/orders/"):]), note.text)
}

func TestANameMayStandInPlaceOfAnID(t *testing.T) {
	t.Parallel()
	c, _ := open(t, shop)
	order := c.order("tea")
	note := c.do("POST", order+"/notes", "UniqueName=first", "Content-Type", form).is(200)
	assert.Equal(t, note.text, c.get(order+"/notes/first").is(200).text)
	c.get(order + "/notes/second").is(404)
}

func TestADeleteTakesWhatIsNested(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop)
	order, other := c.order("tea"), c.order("milk")
	note := "/notes/" + c.do("POST", order+"/notes", "BodyText=x", "Content-Type", form).is(200).at("sid")
	c.get(order + note).is(200)
	c.get(other + note).is(404)
	assert.Empty(t, c.get(other+"/notes").is(200).each("sid", "data"))

	c.do("DELETE", order, "").is(204)
	assert.Equal(t, "not_found", c.get(order).is(404).at("error.code"))
	c.get(order + note).is(404)
	c.do("DELETE", order, "").is(404)
	c.do("POST", order+"/notes", "BodyText=x", "Content-Type", form).is(404)
	c.do("POST", order+"/cancel", "").is(404)
	assert.NotContains(t, sandbox.Export(), note)
}

func TestUpdates(t *testing.T) {
	t.Parallel()
	c, _ := open(t, shop)
	order := "/orders/" + c.do("POST", "/orders", `{"item": "tea", "labels": {"a": "1", "A": "2", "b": "3"}}`).at("order.id")
	const merge, patch = "application/merge-patch+json", "application/json-patch+json"

	r := c.do("PATCH", order, `{"id": 1, "Quantity": 3, "carrier": null, "labels": {"b": null, "c": "4"}}`, "Content-Type", merge).is(200)
	assert.Equal(t, order, "/orders/"+r.at("order.id"))
	assert.Equal(t, "3", r.at("order.quantity"))
	assert.Contains(t, r.text, `"labels":{"A":"2","a":"1","c":"4"}`)
	assert.NotContains(t, r.text, "carrier")

	c.do("PATCH", order, `[{"op": "replace", "path": "/tracking", "value": "T1"}, {"op": "remove", "path": "/labels/A"}]`, "Content-Type", patch).is(200)
	r = c.get(order)
	assert.Equal(t, "T1", r.at("order.tracking"))
	assert.Contains(t, r.text, `"labels":{"a":"1","c":"4"}`)

	c.do("PATCH", order, `[{"op": "test", "path": "/item", "value": "milk"}]`, "Content-Type", patch).is(400)
	assert.Equal(t, r.text, c.get(order).text)
}

func TestIfMatchIsHeededWhereTheSpecHasIt(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop)
	order := c.order("tea")
	old := c.get(order).header.Get("ETag")
	fresh := c.do("PATCH", order, `{"quantity": 2}`, "If-Match", old).is(200).header.Get("ETag")
	c.do("PATCH", order, `{"quantity": 3}`, "If-Match", old).is(412)
	assert.Equal(t, fresh, c.get(order).header.Get("ETag"))

	sandbox.Arm("updateOrder", "concurrent_edit")
	c.do("PATCH", order, `{"quantity": 3}`, "If-Match", fresh).is(412)
	c.do("DELETE", order, "", "If-Match", old).is(204)
}

func TestListsArePagedAsTheSpecPages(t *testing.T) {
	t.Parallel()
	c, _ := open(t, shop)
	var order string
	for _, item := range []string{"a", "b", "c", "b", "e"} {
		order = c.order(item)
	}
	first, last := c.get("/orders"), c.get("/orders?page=3")
	assert.Equal(t, []string{"a", "b"}, first.each("item", "orders"))
	assert.Contains(t, first.text, `"meta":{"next_page":2,"total":5}`)
	assert.Equal(t, []string{"e"}, last.each("item", "orders"))
	assert.Contains(t, last.text, `"next_page":null`)
	assert.Contains(t, c.get("/orders?item=b&per_page=1&page=2").text, `"meta":{"next_page":null,"total":2}`)

	var want, got []string
	for i := range 5 {
		c.do("POST", "/payments", fmt.Sprintf(`{"idempotency_key": "%d", "amount": %[1]d}`, i)).is(200)
		want = append(want, c.do("POST", order+"/notes", "Pinned=0", "Content-Type", form).at("sid"))
	}
	page := c.get("/payments?offset=1&limit=2")
	assert.Equal(t, []string{"1", "2"}, page.each("amount"))
	assert.Equal(t, "<"+c.url+`/payments?limit=2&offset=3>; rel="next"`, page.header.Get("Link"))

	for cursor, more := "", true; more; cursor = page.at("next_cursor") {
		page = c.get(order + "/notes?limit=2&cursor=" + url.QueryEscape(cursor)).is(200)
		got, more = append(got, page.each("sid", "data")...), page.at("has_more") == "true"
	}
	assert.Equal(t, want, got)
	assert.NotContains(t, page.text, "next_cursor")
}

func TestAStatusMovesAfterTheDelay(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop)
	sound := c.do("POST", "/orders", `{"item": "tea"}`)
	sandbox.Arm("createOrder", "fail_operation")
	failing, cancelled := c.do("POST", "/orders", `{"item": "tea"}`), c.order("tea")
	c.do("POST", cancelled+"/cancel", "").is(200)
	statuses := func(made reply) string {
		return c.get("/orders/"+made.at("order.id")).at("order.state") + " " + c.get(made.at("job.url")).is(200).at("status")
	}
	assert.Equal(t, "pending running", statuses(sound))
	assert.Equal(t, sound.at("order.id"), sound.at("job.resource_id"))

	sandbox.Advance(time.Minute)
	assert.Equal(t, "ready succeeded", statuses(sound))
	assert.Equal(t, "failed failed", statuses(failing))
	assert.NotEmpty(t, c.get(failing.at("job.url")).at("error.message"))
	assert.NotContains(t, c.get(sound.at("job.url")).text, "error")
	assert.Equal(t, "cancelled", c.get(cancelled).at("order.state"))
}

func TestAnOperationAloneRefersToTheNewObject(t *testing.T) {
	t.Parallel()
	c, _ := open(t, shop)
	job := c.do("POST", "/exports", "").is(202)
	assert.Regexp(t, `^job_[0-9a-f]{10}$`, job.at("id"))
	assert.Equal(t, job.text, c.get(job.header.Get("Location")).is(200).text)
	c.get("/exports/" + job.at("resource_id")).is(200)
	c.get("/jobs/job_none").is(404)
}

func TestAPutMakesAnItemOfAnyName(t *testing.T) {
	t.Parallel()
	c, _ := open(t, shop)
	for _, name := range []string{"top", "a/b", "..", "ü \x00'\"<b>%", "TOP"} {
		path := "/shelves/" + strings.ReplaceAll(url.PathEscape(name), ".", "%2E")
		c.get(path).is(404)
		assert.Equal(t, name, c.do("PUT", path, `{"height": 1}`).is(201).at("name"))
		c.do("PUT", path, `{"height": 2}`).is(200)
		assert.Equal(t, "2", c.get(path).at("height"))
	}
	assert.Contains(t, c.do("PUT", "/shelves/"+strings.Repeat("x", 2000), `{}`).is(400).text, "limit")
}

func TestWhatExistsFromTheStart(t *testing.T) {
	t.Parallel()
	c, sandbox := open(t, shop)
	assert.JSONEq(t, `[{"slug": "small", "litres": 5}, {"slug": "large", "litres": 5}]`, c.get("/sizes").text)
	c.get("/sizes/huge").is(404)
	c.do("DELETE", "/sizes/small", "").is(204)
	c.get("/sizes/small").is(404)
	assert.Equal(t, []string{"large"}, c.get("/sizes").each("slug"))

	assert.JSONEq(t, `{"currency": "EUR"}`, c.get("/settings").text)
	c.do("PATCH", "/settings", `{"open": true}`).is(200)
	assert.JSONEq(t, `{"currency": "EUR", "open": true}`, c.get("/settings").text)

	sandbox.Import(sandbox.Export())
	assert.Equal(t, "true", c.get("/settings").at("open"))
	sandbox.Admin.Post("/reset", "")
	assert.Len(t, c.get("/sizes").each("slug"), 2)

	for _, base := range []string{c.url, strings.TrimSuffix(c.url, "/v2")} {
		token := client{t, base}.do("POST", "/oauth/token", "grant_type=client_credentials", "Content-Type", form).is(200)
		assert.NotEmpty(t, token.at("access_token"))
	}
}

func TestABadRequestIsRefusedInTheSpecsShape(t *testing.T) {
	t.Parallel()
	c, _ := open(t, shop)
	for body, field := range map[string]string{`{}`: "item", ``: "item", `{"item": 1}`: "item", `{"item": "a", "quantity": 0}`: "quantity", `[]`: "body"} {
		refused := c.do("POST", "/orders", body).is(400)
		assert.Equal(t, field, refused.at("error.field"), body)
		assert.Contains(t, refused.at("error.message"), field)
	}
	c.do("POST", "/orders", `{"item": `).is(400)
	c.do("POST", "/orders", "item=a", "Content-Type", "text/plain").is(415)
	assert.Contains(t, c.do("POST", "/orders", `{"item": "a", "x": `+strings.Repeat("[", 500)+strings.Repeat("]", 500)+"}").is(400).text, "limit")
	assert.Contains(t, c.do("POST", "/orders", `{"item": "`+strings.Repeat("a", 1<<20)+`"}`).is(413).text, "1 MiB")
	assert.Equal(t, "page", c.get("/orders?page=two").is(400).at("error.field"))
	assert.Contains(t, c.get("/order").is(404).text, "GET /v2/orders")
	assert.Equal(t, "GET, POST", c.do("PUT", "/orders", "").is(405).header.Get("Allow"))
	assert.Equal(t, "0", c.get("/orders").at("meta.total"))

	c.do("POST", "/orders/", "\uFEFF"+`{"item": "a", "quantity": null}`, "Content-Type", "Application/JSON; charset=utf-8").is(201)
}
