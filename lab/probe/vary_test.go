package probe

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const form = "application/x-www-form-urlencoded"

func TestTheSafestValueChangesAndNoOtherByte(t *testing.T) {
	const part = "--b\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\n%\r\n--b--\r\n"
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json", `{ "user_id": 7, "n": 1.50,  "name": "a \"b\"" }`, `{ "user_id": 7, "n": 1.50,  "name": "b \"b\"" }`},
		{"application/json", "\uFEFF" + `{"currency": "usd", "lines": [{"amount": 99}]}`, "\uFEFF" + `{"currency": "usd", "lines": [{"amount": 100}]}`},
		{form, `{"version": 3, "done": true}`, `{"version": 3, "done": false}`},
		{form, "Action=Create&token=abc&title=Z+%26+z", "Action=Create&token=abc&title=A+%26+z"},
		{"text/xml", "<a><id>1</id><name>x &amp; y</name></a>", "<a><id>1</id><name>y &amp; y</name></a>"},
		{"multipart/form-data; boundary=b", strings.Replace(part, "%", "hi", 1), strings.Replace(part, "%", "ii", 1)},
	} {
		all := changeable(bodyFields(c.contentType, []byte(c.body)))

		require.NotEmpty(t, all, c.body)
		assert.Equal(t, c.want, string(all[0].writeInto([]byte(c.body), all[0].variantText(1))))
	}
}

func TestVariantsDifferFromEachOther(t *testing.T) {
	for _, text := range []string{"", "z", "Ann", "0", "-1.5", "007", "1e3", "日本"} {
		seen := map[string]bool{text: true}
		for n := 1; n <= 25; n++ {
			seen[field{Text: text}.variantText(n)] = true
		}
		assert.Len(t, seen, 26, text)
	}
}

func TestATextOrAFileGetsVariantsOfItsOwnLength(t *testing.T) {
	for _, content := range []string{"draft 2", "z", "BEGIN:VCARD\nFN:Ann Example\nEND:VCARD", "\xff\x00\xfe", "x 1234"} {
		seen := map[string]bool{content: true}
		for n := 1; n <= 25; n++ {
			variant := varyContent(content, n)
			seen[variant] = true
			assert.Len(t, variant, len(content))
		}
		assert.Len(t, seen, 26, content)
	}
}

func TestAFreshKeyHasTheFormOfTheOldOne(t *testing.T) {
	for like, pattern := range map[string]string{
		`"6f1c1f0e-8a53-4a3c-9d55-0b6a3f1e7c01"`: `^"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"$`,
		"01ARZ3NDEKTSV4RRFFQ69G5FAV":             `^[0-9A-Z]{26}$`,
		"17":                                     `^\d+$`,
		`"order-1"`:                              `^"order-1\w+"$`,
	} {
		assert.Regexp(t, pattern, freshKey(like))
		assert.NotEqual(t, freshKey(like), freshKey(like)) //nolint:testifylint // each call gives another
	}
}
