package rig

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"hash"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// AzureSignature signs a request that has this body, as Azure's SDKs do. Env is a sandbox's.
func AzureSignature(t testing.TB, env map[string]string, body string) Option {
	t.Helper()
	_, encoded, _ := strings.Cut(env["COMMUNICATION_CONNECTION_STRING"], "accesskey=")
	key, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	sum := sha256.Sum256([]byte(body))
	digest := base64.StdEncoding.EncodeToString(sum[:])
	return func(r *http.Request) {
		date := time.Now().UTC().Format(http.TimeFormat)
		signature := sign(sha256.New, key, r.Method+"\n"+r.URL.RequestURI()+"\n"+date+";"+r.URL.Host+";"+digest)
		r.Header.Set("X-Ms-Date", date)
		r.Header.Set("X-Ms-Content-Sha256", digest)
		r.Header.Set("Authorization", "HMAC-SHA256 SignedHeaders=x-ms-date;host;x-ms-content-sha256&Signature="+signature)
	}
}

// ROSSignature is the V1 signature of a call with these parameters. Env is a sandbox's.
func ROSSignature(env map[string]string, method string, parameters url.Values) string {
	text := method + "&%2F&" + url.QueryEscape(strings.ReplaceAll(parameters.Encode(), "+", "%20"))
	return sign(sha1.New, []byte(env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"]+"&"), text)
}

func sign(algorithm func() hash.Hash, key []byte, text string) string {
	mac := hmac.New(algorithm, key)
	mac.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
