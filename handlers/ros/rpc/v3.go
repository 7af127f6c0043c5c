package rpc

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

const (
	algorithmV3      = "ACS3-HMAC-SHA256"
	maxSignedHeaders = 50
)

// A signatureV3 is an Authorization header, and the request that it is about.
type signatureV3 struct {
	*http.Request
	given         string
	signedHeaders []string
	bodyHash      string
	query, all    Parameters
}

func readV3(r *http.Request, body []byte, query, all Parameters) (*Request, error) {
	algorithm, rest, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if algorithm != algorithmV3 {
		return nil, InvalidParameter.Errorf("The signing algorithm must be %s, not %q.",
			algorithmV3, refusal.Excerpt(algorithm))
	}
	parts := map[string]string{}
	for part := range strings.SplitSeq(rest, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		parts[name] = value
	}
	part := func(name string) field { return field{name + " in its Authorization header", parts[name]} }
	header := func(name string) field { return field{"header " + name, r.Header.Get(name)} }

	s := &signatureV3{
		Request: r, given: parts["Signature"], bodyHash: hexSHA256(body), query: query, all: all,
		signedHeaders: slices.Compact(slices.Sorted(strings.SplitSeq(strings.ToLower(parts["SignedHeaders"]), ";"))),
	}
	request := &Request{Parameters: all, Version: cmp.Or(all["Version"], r.Header.Get("x-acs-version")), Verify: s.verify}
	err := request.complete(header("x-acs-action"), part("Credential"),
		header("x-acs-date"), header("x-acs-signature-nonce"), part("Signature"))
	switch {
	case err != nil:
		return nil, err
	case cmp.Or(all["Action"], request.Action) != request.Action:
		return nil, InvalidParameter.Errorf("The parameter Action and the header x-acs-action name different actions.")
	case len(s.signedHeaders) > maxSignedHeaders:
		return nil, InvalidParameter.Errorf("SignedHeaders names more than the limit of %d headers.", maxSignedHeaders)
	}
	return request, nil
}

func (s *signatureV3) verify(secret string) error {
	// Left unsigned, any of these could be changed on a request that someone has overheard.
	for _, name := range []string{"host", "x-acs-action", "x-acs-date", "x-acs-signature-nonce"} {
		if !slices.Contains(s.signedHeaders, name) {
			return SignatureDoesNotMatch.Errorf(
				"The signature does not cover the header %s. Sign it, and name it in SignedHeaders.", name)
		}
	}
	for _, name := range s.signedHeaders {
		if s.values(name) == nil {
			return SignatureDoesNotMatch.Errorf("SignedHeaders names the header %q, which the request does not have.",
				refusal.Excerpt(name))
		}
	}
	declared := cmp.Or(s.Header.Get("x-acs-content-sha256"), s.bodyHash)
	if declared != s.bodyHash {
		return SignatureDoesNotMatch.Errorf("The body differs: its SHA-256 is %s, and x-acs-content-sha256 says %q.",
			s.bodyHash, refusal.Excerpt(declared))
	}
	sign := func(key, canonical string) string {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(algorithmV3 + "\n" + hexSHA256([]byte(canonical))))
		return hex.EncodeToString(mac.Sum(nil))
	}
	canonical := s.canonical(s.Method, s.query)
	if core.SameSecret(s.given, sign(secret, canonical)) {
		return nil
	}
	return mismatch(s.given, []mistake{
		{sign(secret+"&", canonical), "The key differs: it must be the AccessKeySecret alone, without the & of V1."},
		{sign(secret, s.canonical(otherMethod(s.Method), s.query)), methodMistake(s.Method)},
		{sign(secret, s.canonical(s.Method, s.all)), "The query differs: the form's parameters were signed as part of it."},
		{sign(secret, s.canonical(s.Method, nil)), "The query differs: it was not signed."},
	}, field{"canonical request", canonical})
}

func (s *signatureV3) canonical(method string, query Parameters) string {
	var headers strings.Builder
	for _, name := range s.signedHeaders {
		headers.WriteString(name + ":" + strings.Join(slices.Sorted(slices.Values(s.values(name))), ",") + "\n")
	}
	names := strings.Join(s.signedHeaders, ";")
	return strings.Join([]string{method, "/", query.canonical(), headers.String(), names, s.bodyHash}, "\n")
}

func (s *signatureV3) values(header string) []string {
	if header == "host" { // which net/http takes out of the headers
		return []string{s.Host}
	}
	return s.Header.Values(header)
}

func hexSHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
