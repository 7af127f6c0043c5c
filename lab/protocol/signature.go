package protocol

import (
	"slices"

	"github.com/onceplane/onceplane/lab/content"
)

// A signature is a published way to authenticate one attempt in a query or a form.
type signature struct {
	// signs are the parameters that show it to be in use. A retry may change the first of them, and the others.
	signs, others []string
}

// version2 are those of AWS's Signature Version 2, which other clouds have copied.
var version2 = []string{"Timestamp", "Expires", "SignatureNonce", "Nonce", "SecurityToken", "x-amz-security-token"}

var signatures = []signature{
	{[]string{"X-Amz-Signature"}, []string{"X-Amz-Date", "X-Amz-Expires", "X-Amz-Credential", "X-Amz-Security-Token"}},
	{[]string{"Signature", "AWSAccessKeyId"}, version2},
	{[]string{"Signature", "Action"}, version2},
	{[]string{"X-Goog-Signature"}, []string{"X-Goog-Date", "X-Goog-Expires", "X-Goog-Credential"}},
	{[]string{"Signature", "GoogleAccessId"}, []string{"Expires"}},
	{[]string{"sig", "sv"}, []string{"st", "se", "skt", "ske"}},               // Azure's shared access signature
	{[]string{"oauth_signature"}, []string{"oauth_nonce", "oauth_timestamp"}}, // RFC 5849
	{[]string{"access_token"}, nil},                                           // RFC 6750
}

// signatureIn returns the fields of a query or a form that sign or date an attempt.
func signatureIn(form *content.Node) []*content.Node {
	if form.Kind != content.Form {
		return nil
	}
	var fields []*content.Node
	for _, s := range signatures {
		if slices.ContainsFunc(s.signs, func(name string) bool { return form.Child(name) == nil }) {
			continue
		}
		fields = append(fields, form.Child(s.signs[0]))
		for _, name := range s.others {
			fields = append(fields, form.Child(name))
		}
	}
	return fields
}
