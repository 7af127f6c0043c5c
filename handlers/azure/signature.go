package azure

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
)

const (
	scheme = "HMAC-SHA256"
	// afterDate are the signed headers that follow x-ms-date or, in older SDKs, date.
	afterDate = ";host;x-ms-content-sha256"
	maxSkew   = 15 * time.Minute
	// maxSigned bounds the work of a request from anyone, since its text is tried with every sandbox's key.
	maxSigned = 4 << 10
)

// A signature is a request's claim that someone who has an access key made it.
type signature struct {
	text string // what was signed
	mac  []byte
}

func (s signature) madeWith(key []byte) bool {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(s.text))
	return hmac.Equal(mac.Sum(nil), s.mac)
}

// below is the same claim about a path that had root in front of it.
func (s signature) below(root string) signature {
	s.text = strings.Replace(s.text, "\n", "\n"+root, 1)
	return s
}

// signatureOf checks all that can be checked without a key, and says which part is wrong.
func signatureOf(r *http.Request, body []byte, now time.Time) (signature, error) {
	dateHeader, mac, err := parseAuthorization(r.Header.Get("Authorization"))
	if err != nil {
		return signature{}, err
	}
	date := r.Header.Get(dateHeader)
	signedAt, err := http.ParseTime(date)
	if err != nil {
		return signature{}, refusal.Unauthenticated.Errorf("The %s header is %q. It must be an HTTP date, such as %s.",
			dateHeader, refusal.Excerpt(date), now.UTC().Format(http.TimeFormat))
	}
	if now.Sub(signedAt).Abs() > maxSkew {
		return signature{}, refusal.Unauthenticated.Errorf(
			"The %s header, %s, is more than 15 minutes from the real time, %s.",
			dateHeader, refusal.Excerpt(date), now.UTC().Format(http.TimeFormat))
	}
	sum := sha256.Sum256(body)
	digest := base64.StdEncoding.EncodeToString(sum[:])
	sent := r.Header.Get("X-Ms-Content-Sha256")
	if body == nil && r.ContentLength != 0 {
		// The body never arrived, so the request is refused anyway. The signature says whose journal it goes in.
		digest = sent
	} else if sent != digest {
		return signature{}, refusal.Unauthenticated.Errorf(
			"The x-ms-content-sha256 header is %q, but the %d bytes of the body give %s.",
			refusal.Excerpt(sent), len(body), digest)
	}
	text := r.Method + "\n" + r.URL.RequestURI() + "\n" + date + ";" + r.Host + ";" + digest
	if len(text) > maxSigned {
		return signature{}, refusal.BadRequest.Errorf("The URL and the signed headers are over the limit of 4 KiB.")
	}
	return signature{text: text, mac: mac}, nil
}

func parseAuthorization(header string) (dateHeader string, mac []byte, err error) {
	sentScheme, parameters, _ := strings.Cut(header, " ")
	if !strings.EqualFold(sentScheme, scheme) {
		return "", nil, refusal.Unauthenticated.Errorf(
			"The request has no Authorization header of the %s scheme. "+
				"Give the SDK the sandbox's COMMUNICATION_CONNECTION_STRING.", scheme)
	}
	// Not a query, for all that it looks like one: the plus signs of its base64 are not spaces.
	var signedHeaders, encoded string
	for parameter := range strings.SplitSeq(parameters, "&") {
		name, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
		switch strings.ToLower(name) {
		case "signedheaders":
			signedHeaders = strings.ToLower(value)
		case "signature":
			encoded = value
		}
	}
	dateHeader, ok := strings.CutSuffix(signedHeaders, afterDate)
	if !ok || dateHeader != "x-ms-date" && dateHeader != "date" {
		return "", nil, refusal.Unauthenticated.Errorf(
			"The Authorization header's SignedHeaders is %q. It must be x-ms-date%s.",
			refusal.Excerpt(signedHeaders), afterDate)
	}
	mac, err = base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(mac) != sha256.Size {
		return "", nil, refusal.Unauthenticated.Errorf("The Authorization header's Signature must be %d bytes in base64.",
			sha256.Size)
	}
	return dateHeader, mac, nil
}
