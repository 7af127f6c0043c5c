package infer

import (
	"iter"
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

func mayNameSecretAnd(signs ...string) func(string) bool {
	return func(text string) bool { return containsAny(text, signs...) && mayNameSecret(text) }
}

func mayHaveNameBesideValue(text string) bool {
	return strings.Contains(strings.ToLower(text), `"value"`) && mayNameSecret(text)
}

const spaces = " \t\r\n\f"

// aroundColons yields what stands before and after each colon.
func aroundColons(text string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for i := range len(text) {
			if text[i] == ':' && !yield(text[:i], text[i+1:]) {
				return
			}
		}
	}
}

// hasSecretMember looks for a secret's name in quotes before a colon. The quotes may be escaped.
func hasSecretMember(text string) bool {
	for before := range aroundColons(text) {
		if quoted, ok := strings.CutSuffix(strings.TrimRight(before, spaces), `"`); ok {
			if isSecret(strings.TrimSuffix(quoted[strings.LastIndexByte(quoted, '"')+1:], `\`)) {
				return true
			}
		}
	}
	return false
}

func hasSecretMemberAnd(sign string) func(string) bool {
	return func(text string) bool { return strings.Contains(text, sign) && hasSecretMember(text) }
}

// mayHaveBareName looks for a colon that is not JSON's, and is not within a time or a URL.
func mayHaveBareName(text string) bool {
	for before, after := range aroundColons(text) {
		if !strings.HasSuffix(before, `"`) && after != "" && strings.ContainsAny(after[:1], spaces+`\"`) {
			return mayNameSecret(text)
		}
	}
	return false
}

// mayHaveSecretForm has the signs of secretByForm.
func mayHaveSecretForm(text string) bool {
	for before := range aroundColons(text) {
		if len(before) >= 6 && strings.Trim(before[len(before)-6:], "0123456789") == "" {
			return true
		}
	}
	return containsAny(text, "eyJ", "k_live_", "k_test_", "sk-", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox",
		"AKIA", "ASIA", "hvs.", "hvb.", "hvr.", "/B", "-----BEGIN")
}
