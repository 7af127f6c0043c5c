package e2e_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
)

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := io.WriteString(writer, text)
	require.NoError(t, errors.Join(err, writer.Close()))
	return packed.String()
}

func chunked(r *http.Request) { r.ContentLength = -1 }

func TestRequestsAsClientsSendThemAreTheSameRequest(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	plain := func(*http.Request) {}
	for name, form := range map[string]struct {
		body   string
		option rig.Option
	}{
		"charset":        {aVolume, rig.Header("Content-Type", "application/json; charset=UTF-8")},
		"letter case":    {aVolume, rig.Header("Content-Type", "Application/JSON")},
		"bearer's case":  {aVolume, rig.Header("Authorization", "bearer pc_local")},
		"chunked":        {aVolume, chunked},
		"gzipped":        {gzipped(t, aVolume), rig.Header("Content-Encoding", "gzip")},
		"100-continue":   {aVolume, rig.Header("Expect", "100-continue")},
		"trailing slash": {aVolume, func(r *http.Request) { r.URL.Path += "/" }},
		"quoted key":     {aVolume, rig.Key(`"quoted key"`)},
		"BOM and CRLF":   {"\uFEFF{\r\n\"name\": \"data\",\r\n\"size_gb\": 10\r\n}\r\n", plain},
		"a whole float":  {`{"name": "data", "size_gb": 10.0}`, plain},
	} {
		first := c.Post(volumes, form.body, rig.Key(name), form.option)

		assert.Equal(t, 10, rig.Read[api.Volume](c, volumes+"/"+first.Operation().ResourceID).SizeGB, name)
		assert.Equal(t, string(first.Body), string(c.Post(volumes, aVolume, rig.Key(name)).Body), name)
	}
}

func TestHeadWorksWhereGetDoes(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	get, head := c.Get("/compute/flavors/small"), c.Do(http.MethodHead, "/compute/flavors/small/", "").Is(http.StatusOK)

	assert.Equal(t, get.ETag(), head.ETag())
	assert.Equal(t, fmt.Sprint(len(get.Body)), head.Header.Get("Content-Length"))
}

func TestBadRequestsNameTheirCauseAndChangeNothing(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	plain, huge := rig.Header("X-Plain", "yes"), `{"name": "`+strings.Repeat("a", 1<<20)+`"}`
	for name, bad := range map[string]struct {
		body   string
		option rig.Option
		status int
		says   string
	}{
		"cut JSON":        {"{\n\"name\": \"data\",\n", plain, 400, "not valid JSON"},
		"trailing comma":  {"{\n\"name\": \"data\",\n}", plain, 400, "line 2"},
		"repeated member": {`{"name": "a", "size_gb": 1, "size_gb": 2}`, plain, 400, "duplicate"},
		"Latin-1":         {"{\"name\": \"caf\xe9\", \"size_gb\": 1}", plain, 400, "UTF-8"},
		"no body":         {"", plain, 400, "empty"},
		"65 levels":       {strings.Repeat("[", 65) + strings.Repeat("]", 65), plain, 400, "64 levels"},
		"not gzip":        {aVolume, rig.Header("Content-Encoding", "gzip"), 400, "gzip"},
		"empty key":       {aVolume, rig.Key(""), 400, "empty"},
		"long key":        {aVolume, rig.Key(strings.Repeat("k", 256)), 400, "255"},
		"two keys":        {aVolume, rig.Header("Idempotency-Key", "a", "b"), 400, "2 Idempotency-Key"},
		"no token":        {aVolume, rig.Header("Authorization"), 401, "Authorization: Bearer"},
		"wrong token":     {aVolume, rig.Header("Authorization", "Bearer pc_default_guess"), 401, "not known"},
		"oversized":       {huge, rig.Header("Expect", "100-continue"), 413, "1.0 MiB"},
		"oversized chunk": {huge, chunked, 413, "1.0 MiB"},
		"gzip bomb":       {gzipped(t, huge), rig.Header("Content-Encoding", "gzip"), 413, "1.0 MiB"},
		"curl's default":  {aVolume, rig.Header("Content-Type", "application/x-www-form-urlencoded"), 415, "Content-Type: application/json"},
		"brotli":          {aVolume, rig.Header("Content-Encoding", "br"), 415, "gzip"},
	} {
		problem := rig.As[refusal.Problem](c.Post(volumes, bad.body, rig.Key("one key"), bad.option).Is(bad.status))

		assert.Contains(t, problem.Detail, bad.says, name)
		assert.False(t, problem.Retryable, name)
	}
	assert.Zero(t, c.Count(volumes))
	assert.Zero(t, c.Count("/operations"))
	c.Post(volumes, aVolume, rig.Key("one key")).Operation() // none of them used the key up
}

func TestEveryWrongFieldIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	volume := volumes + "/" + c.Create(volumes, aVolume)
	var tags []string
	for i := range 51 {
		tags = append(tags, fmt.Sprintf(`"%d": ""`, i))
	}
	for _, bad := range []struct {
		method, path, body string
		says               map[string]string
	}{
		{"POST", volumes, `{"size_gb": 0, "colour": "red", "tags": {"a": 1}}`,
			map[string]string{"name": "required", "size_gb": "at least 1", "colour": "not a known field", "tags.a": "string"}},
		{"POST", volumes, `{"name": "", "size_gb": 65537, "SIZE_GB": -5}`,
			map[string]string{"name": "length is 1", "size_gb": "at most 65536", "SIZE_GB": "size_gb"}},
		{"POST", volumes, `[]`, map[string]string{"body": "object"}},
		{"POST", instances, `{"name": "a", "flavor_id": "tiny", "image_id": "small"}`,
			map[string]string{"flavor_id": `"tiny"`, "image_id": `no image`}},
		{"POST", volume + "/actions/attach", `{"instance_id": "web"}`, map[string]string{"instance_id": "no instance"}},
		{"PATCH", volume, `{"size_gb": 20, "type": "ssd", "name": null}`,
			map[string]string{"size_gb": "actions/extend", "type": "immutable", "name": "null"}},
		{"PUT", volume + "/tags", `{"tags": {` + strings.Join(tags, ",") + `}}`, map[string]string{"tags": "50"}},
		{"PUT", volume + "/tags", `{"tags": {"": "a"}}`, map[string]string{"tags.": "1 to 255"}},
	} {
		problem := c.Do(bad.method, bad.path, bad.body, rig.NewKey(), rig.IfMatch("*")).Problem(http.StatusUnprocessableEntity, "VALIDATION_FAILED")

		require.Len(t, problem.Errors, len(bad.says), problem.Detail)
		for _, wrong := range problem.Errors {
			require.Contains(t, bad.says, wrong.Field)
			assert.Contains(t, wrong.Message, bad.says[wrong.Field])
		}
	}
	assert.Equal(t, 1, c.Count("/operations"))
	assert.EqualValues(t, 2, rig.Read[api.Volume](c, volume).Version)
}

func TestOversizedBodyIsRefusedBeforeItIsSent(t *testing.T) {
	t.Parallel()
	conn := dial(t, rig.Serve(t))
	_, err := io.WriteString(conn, rawPost("big", 1<<30, "Expect: 100-continue\r\n"))
	require.NoError(t, err)

	status, err := bufio.NewReader(conn).ReadString('\n')

	require.NoError(t, err)
	assert.Contains(t, status, " 413 ")
}

func TestAClientThatSendsAllBeforeItReadsLearnsOfTheLimit(t *testing.T) {
	t.Parallel()
	const size = 24 << 20 // more than the sockets' buffers hold
	conn := dial(t, rig.Serve(t))
	_, err := io.WriteString(conn, rawPost("big", size, "")+strings.Repeat(" ", size))
	require.NoError(t, err)

	status, err := bufio.NewReader(conn).ReadString('\n')

	require.NoError(t, err)
	assert.Contains(t, status, " 413 ")
}

func TestUnknownRoutesAnswerAsProblems(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	c := server.Client()

	for _, path := range []string{
		"/volume/disks", volumes + "/not-a-uuid", volumes + "/%00%FF", volumes + "/a%2Fb", "/operations/%00",
		instances + "/" + c.Create(volumes, aVolume), server.URL + "/nowhere", server.URL + "/api/v1/scopes/other" + volumes,
	} {
		answer := c.Get(path)
		assert.Equal(t, answer.Header.Get("X-Request-Id"), answer.Problem(http.StatusNotFound, "NOT_FOUND").RequestID)
	}
	wrongMethod := c.Do(http.MethodPut, volumes, aVolume)
	wrongMethod.Problem(http.StatusMethodNotAllowed, "METHOD_NOT_ALLOWED")
	assert.Equal(t, "GET, HEAD, POST", wrongMethod.Header.Get("Allow"))
}
