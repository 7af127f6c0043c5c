//go:build linux

package durability_test

import (
	"encoding/binary"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

const saved = `{
  "name": "Données 東京 🗄\u0000",
  "size_gb": 10,
  "tags": {"équipe": "Том"}
}
`

func TestJSONAsPeopleSaveItIsTheSameRequestAndReadsBack(t *testing.T) {
	onBoth(t, func(t *testing.T, database string) {
		c := rig.Serve(t, database).Client()
		for form, body := range map[string]string{
			"a byte-order mark": "\uFEFF" + saved,
			"CRLF":              strings.ReplaceAll(saved, "\n", "\r\n"),
			"CR and tabs":       strings.NewReplacer("\n", "\r", "  ", "\t").Replace(saved),
			"escaped":           strings.NewReplacer("é", `\u00E9`, "東", `\u6771`, "🗄", `\ud83d\uddc4`).Replace(saved),
			"an exponent":       strings.Replace(saved, "10", "1E+1", 1),
		} {
			first := c.Post(volumes, body, rig.Key(form))

			volume := rig.Read[api.Volume](c, volumes+"/"+first.Operation().ResourceID)
			assert.Equal(t, "Données 東京 🗄\x00", volume.Name, form)
			assert.Equal(t, 10, volume.SizeGB, form)
			assert.Equal(t, api.Tags{"équipe": "Том"}, volume.Tags, form)
			assert.Equal(t, first.Body, c.Post(volumes, saved, rig.Key(form)).Body, form)
		}
		assert.Len(t, rig.Read[api.VolumeList](c, volumes+"?name="+url.QueryEscape("Données 東京 🗄\x00")).Items, 5)
	})
}

func TestASavedFileThatIsNotJSONInUTF8IsToldWhy(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+saved)))
	require.NoError(t, err)
	for body, says := range map[string][]string{
		string(wide):                             {"line 1", "not UTF-16"},
		strings.Replace(saved, "é", "\xe9", 1):   {"line 2", "/name", "invalid UTF-8"},
		strings.Replace(saved, `"tags`, "“t", 1): {"line 4", "“"},
		"// a volume\r\n" + saved:                {"line 1", "no comments"},
		strings.Replace(saved, "}\n", "},\n", 1): {"line 4", "trailing commas"},
	} {
		detail := c.Post(volumes, body, rig.NewKey()).Problem(http.StatusBadRequest, "BAD_REQUEST").Detail
		for _, words := range says {
			assert.Contains(t, detail, words)
		}
	}
}
