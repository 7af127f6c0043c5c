package infer

import (
	"slices"
	"strings"
)

// A regular expression takes a hundred times as long as a search for a word, and most text holds no credential.
// So each pattern of secrets.go runs only on text that has a sign of it: something that all its matches contain.

func containsAny(text string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// mayNameSecret has the signs of secretName. A name may also be escaped.
func mayNameSecret(text string) bool {
	return containsAny(strings.ToLower(text), "%", "secret", "pass", "pw", "key", "token", "auth", "sig", "credential", "cookie",
		"sess", "connection", "verifier", "card", "assertion", "appid", "pin", "otp", "cvc", "cvv", "jwt", "bearer", "hmac")
}

// mayHaveSecretForm has the signs of secretByForm.
func mayHaveSecretForm(text string) bool {
	for before := range strings.SplitSeq(text, ":") {
		if len(before) < len(text) && len(before) >= 6 && strings.Trim(before[len(before)-6:], "0123456789") == "" {
			return true
		}
	}
	return containsAny(text, "eyJ", "k_live_", "k_test_", "sk-", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox",
		"AKIA", "ASIA", "hvs.", "hvb.", "hvr.", "/B", "-----BEGIN")
}
