package daily_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/sandbox"
)

func TestAStateAsAnEditorOrWindowsSavesItLoadsTheSame(t *testing.T) {
	t.Parallel()
	s, world := newShell(t, ""), rig.ReadFile(t, worldFile)
	s.Import(world)
	want, crlf := s.Export(), strings.ReplaceAll(world, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		return text
	}
	var oneLine, tabs bytes.Buffer
	require.NoError(t, json.Compact(&oneLine, []byte(world)))
	require.NoError(t, json.Indent(&tabs, []byte(world), "", "\t"))

	for name, text := range map[string]string{
		"CRLF":                        crlf,
		"a byte-order mark":           "\uFEFF" + crlf,
		"UTF-16, as from PowerShell":  utf16(unicode.LittleEndian),
		"UTF-16 with the other order": utf16(unicode.BigEndian),
		"one line":                    oneLine.String(),
		"tabs and blank lines":        "\n" + tabs.String() + "\n\n",
		"escapes":                     edit(t, world, "東京", `\u6771\u4eac`),
		"a whole number with a point": edit(t, world, `"size_gb": 10,`, `"size_gb": 10.0,`),
		"a local time":                edit(t, world, `"started_at": "2026-12-29T02:17:45.497476Z"`, `"started_at": "2026-12-29T04:17:45.497476+02:00"`),
	} {
		s.exits(0, "reset")
		s.exits(0, "state", "import", writeFile(t, text))
		assert.Equal(t, want, s.Export(), name)
	}
}

func TestAWrongStateIsRefusedByItsPlaceAndChangesNothing(t *testing.T) {
	t.Parallel()
	s, world := newShell(t, `{"operation_delay_ms": 0}`), rig.ReadFile(t, worldFile)
	s.Cloud.Create(volumes, aVolume)
	s.Arm("createVolume", "drop_after")
	before := s.Export()

	const volume = "\"name\": \"Données 東京\",\n        "
	for _, c := range []struct{ old, replacement, place, why string }{
		{`"format": 1`, `"format": 3`, "format", "use a later version"},
		{`"subnet_id": "571995bd`, `"subnet_id": "00000000`, "resources.instance.0.subnet_id", "00000000"},
		{`"size_gb": 10,`, `"size_gb": "ten",`, "resources.volume.0.size_gb", "whole number"},
		{`"size_gb": 10,`, `"size_gb": 10.5,`, "resources.volume.0.size_gb", "whole number"},
		{`"size_gb": 10,`, `"size_gb": 0,`, "resources.volume.0.size_gb", "at least 1"},
		{`"size_gb": 10,`, `"size_gb": 10, "sise": 1,`, "resources.volume.0.sise", ""},
		{volume + `"status": "extending"`, volume + `"status": "melting"`, "resources.volume.0.status", "available"},
		{`"volume": [`, `"volumes": [`, "resources.volumes", "did you mean volume"},
		{`"ip_address": "10.0.1.2"`, `"ip_address": "10.9.9.9"`, "resources.interface.0.ip_address", "10.0.1.0/24"},
		{`"id": "42922779-b088-4ac3-8234-14e5af32c915"`, `"id": "dfd4a2b0-f590-4188-a16b-0f9dc540c5e6"`, "resources.volume.1.id", "has this id too"},
		{`"action": "extend"`, `"action": "shrink"`, "operations.0.action", ""},
		{`"volumes": 50`, `"volums": 50`, "settings.quotas.volums", "did you mean volumes"},
	} {
		text := edit(t, world, c.old, c.replacement)
		line := 1 + strings.Count(world[:strings.Index(world, c.old)+len(c.old)], "\n")
		wrong := rig.As[refusal.Problem](s.Admin.Do(http.MethodPut, "/state", text).Is(http.StatusUnprocessableEntity)).Errors[0]
		assert.Equal(t, c.place, wrong.Field)
		assert.Regexp(t, fmt.Sprintf("^on line %d, .*%s", line, c.why), wrong.Message, c.place)
		assert.Contains(t, s.refuses("state", "import", writeFile(t, text)), fmt.Sprintf("%s: on line %d", c.place, line))
	}
	for text, why := range map[string]string{
		"":           "empty",
		"[]":         "state export",
		world[:300]:  "not valid JSON on line 17",
		world + "{}": "more after its end",
		edit(t, world, `"frozen": true,`, "<<<<<<< HEAD"):                      "not valid JSON on line 10",
		edit(t, world, `"frozen": true,`, `"frozen": true, "frozen": false,`):  "not valid JSON on line 10",
		edit(t, world, "Données", "Donn\xe9es"):                                "not valid JSON on line 1216",
		strings.Repeat("[", 1000):                                              "nested more deeply",
		edit(t, world, `"ip_address": "10.0.1.4"`, `"ip_address": "10.0.1.2"`): `resources.interface.1: on line 229, The interface "spare"`,
		edit(t, world, `"phase": "CREATE"`, `"phase": "MAKE"`):                 "resources.stack.0.",
	} {
		assert.Contains(t, s.refuses("state", "import", writeFile(t, text)), why)
	}

	assert.Equal(t, before, s.Export())
	assert.Len(t, s.Journal(), 1)
	s.Cloud.Lose(volumes, aVolume, rig.NewKey())
}

func TestAnOversizedStateIsRefused(t *testing.T) {
	t.Parallel()
	s := newShell(t, `{"operation_delay_ms": 0}`)
	s.Cloud.Create(volumes, aVolume)
	huge := `{"format": 1}` + strings.Repeat(" ", sandbox.MaxState)

	assert.Contains(t, s.refuses("state", "import", writeFile(t, huge)), "64 MiB")
	s.Admin.HTTP.Transport = &http.Transport{ExpectContinueTimeout: time.Minute, DisableKeepAlives: true}
	refused := s.Admin.Do(http.MethodPut, "/state", huge, rig.Header("Expect", "100-continue"))
	assert.Contains(t, string(refused.Is(http.StatusRequestEntityTooLarge).Body), "64 MiB")
	assert.Equal(t, 1, s.Cloud.Count(volumes))
}

func TestServeFillsOnlyAnEmptyDefaultSandbox(t *testing.T) {
	t.Parallel()
	flags := []string{"--db", filepath.Join(t.TempDir(), "cloud.db"), "--state", worldFile}
	first := rig.Serve(t, flags...)
	assert.Equal(t, 2, first.Client().Count(volumes))
	first.Client().Create(volumes, aVolume)
	first.Stop(os.Interrupt)

	second := rig.Serve(t, flags...)
	assert.Equal(t, 3, second.Client().Count(volumes))
	assert.Contains(t, second.Log(), "--state was not loaded")
}

func TestServeAndCheckDoNotStartFromAWrongState(t *testing.T) {
	t.Parallel()
	path := writeFile(t, edit(t, rig.ReadFile(t, worldFile), `"size_gb": 10,`, `"size_gb": 0,`))
	for code, args := range map[int][]string{1: {"serve", "--addr=127.0.0.1:0", "--state", path}, 2: {"check", "--state", path, "--", "true"}} {
		result := rig.Run(t, args...)
		assert.Equal(t, code, result.Exit)
		assert.Contains(t, result.Stderr, path+": resources.volume.0.size_gb: on line 1222")
	}
}

func TestEveryRunOfACheckStartsFromTheState(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	// The volume must be there to be deleted, so a run fails if it gets an empty sandbox or an earlier run's.
	const script = `url=$ONCEPLANE_URL/api/v1/scopes/$ONCEPLANE_PROJECT/volume/volumes
		"$0" ls volumes | grep -q '^known ' &&
		curl -sf --retry 1 -X DELETE "$url/known" -H "Authorization: Bearer $ONCEPLANE_TOKEN" -H 'Idempotency-Key: one'`
	state := writeFile(t, `{"format": 1, "resources": {"volume": [{"id": "known", "name": "data", "status": "available", "size_gb": 1, "type": "ssd"}]}}`)

	result, report := rig.Check[struct{ Runs []struct{ Outcome string } }](t, []string{"sh", "-c", script, rig.Binary()}, "--state", state, "--fault=error_after")

	assert.Zero(t, result.Exit, result.Stdout)
	assert.Equal(t, []struct{ Outcome string }{{"recovered"}}, report.Runs)
}
