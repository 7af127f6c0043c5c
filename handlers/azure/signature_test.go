package azure_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/internal/refusal"
)

// FuzzSignature changes any part of one signed request. Only the spelling of Authorization may vary.
func FuzzSignature(f *testing.F) {
	const (
		date, host, query, body = "Sun, 06 Nov 1994 08:49:37 GMT", "localhost:8470", "api-version=1", "{}"
		signedHeaders           = "SignedHeaders=x-ms-date;host;x-ms-content-sha256"
	)
	key, now := []byte("key"), time.Date(1994, 11, 6, 8, 50, 0, 0, time.UTC)
	digestOf := func(body string) string {
		sum := sha256.Sum256([]byte(body))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("POST\n/rooms?" + query + "\n" + date + ";" + host + ";" + digestOf(body)))
	signature := base64.StdEncoding.EncodeToString(mac.Sum(nil))
	authorization := "HMAC-SHA256 " + signedHeaders + "&Signature=" + signature

	for _, seed := range []string{authorization, "hmac-sha256  Signature=" + signature + "&" + signedHeaders, "HMAC-SHA256 " + signedHeaders, "HMAC-SHA256 &=&", "\xff", ""} {
		f.Add(seed, date, host, query, body)
	}
	f.Add(authorization, "Sun Nov  6 08:49:37 1994", host, query, body)
	f.Add(authorization, date, "localhost", query, body)
	f.Add(authorization, date, host, "", body)
	f.Add(authorization, date, host, query, "[]")

	f.Fuzz(func(t *testing.T, sentAuthorization, sentDate, sentHost, sentQuery, sentBody string) {
		r := &http.Request{Method: http.MethodPost, Host: sentHost, URL: &url.URL{Path: "/rooms", RawQuery: sentQuery}, Header: http.Header{
			"Authorization": {sentAuthorization}, "X-Ms-Date": {sentDate}, "X-Ms-Content-Sha256": {digestOf(sentBody)},
		}}
		verified, err := azure.Verify(r, []byte(sentBody), key, now)
		if err != nil {
			var refusal *refusal.Error
			require.ErrorAs(t, err, &refusal, "anything else would be a 500")
			require.Less(t, len(refusal.Detail), 2000)
		}
		unchanged := sentDate == date && sentHost == host && sentQuery == query && sentBody == body
		if verified {
			require.True(t, unchanged)
			require.Contains(t, sentAuthorization, signature[:42]) // the last character has bits to spare
		} else {
			require.False(t, unchanged && sentAuthorization == authorization)
		}
	})
}
