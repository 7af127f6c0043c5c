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

// A signSet is many signs, filed by their first byte, so that one pass over a text finds any of them.
type signSet [256][]string

func newSignSet(signs ...string) *signSet {
	var set signSet
	for _, sign := range signs {
		set[sign[0]] = append(set[sign[0]], sign)
	}
	return &set
}

func (set *signSet) anyIn(text string) bool {
	for i := range len(text) {
		for _, sign := range set[text[i]] {
			if strings.HasPrefix(text[i:], sign) {
				return true
			}
		}
	}
	return false
}

// nameSigns are those of secretName. A name may also be escaped.
var nameSigns = newSignSet("%", "secret", "pass", "pw", "key", "token", "auth", "sig", "credential", "cookie",
	"sess", "connection", "verifier", "card", "assertion", "appid", "pin", "otp", "cvc", "cvv", "jwt", "bearer", "hmac")

func mayNameSecret(text string) bool { return nameSigns.anyIn(strings.ToLower(text)) }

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
		_, after, found := strings.Cut(text, ":")
		for found && yield(text[:len(text)-len(after)-1], after) {
			_, after, found = strings.Cut(after, ":")
		}
	}
}

// memberName returns the name in quotes with which the text before a colon ends, or "". The quotes may be escaped.
func memberName(before string) string {
	quoted, ok := strings.CutSuffix(strings.TrimRight(before, spaces), `"`)
	if !ok {
		return ""
	}
	return strings.TrimSuffix(quoted[strings.LastIndexByte(quoted, '"')+1:], `\`)
}

// followsBareName is true of a colon that is not JSON's, and is not within a time or a URL.
func followsBareName(before, after string) bool {
	return !strings.HasSuffix(before, `"`) && after != "" && strings.ContainsAny(after[:1], spaces+`\"`)
}

// mayHaveNamedValue is a sign of all namedValues together, which spares plain JSON a search for each.
func mayHaveNamedValue(text string) bool {
	for before, after := range aroundColons(text) {
		if name := memberName(before); name != "" && (isSecret(name) || strings.EqualFold(name, "value")) || followsBareName(before, after) {
			return true
		}
	}
	return containsAny(text, "<", "=")
}

func hasSecretMember(text string) bool {
	for before := range aroundColons(text) {
		if isSecret(memberName(before)) {
			return true
		}
	}
	return false
}

func hasSecretMemberAnd(sign string) func(string) bool {
	return func(text string) bool { return strings.Contains(text, sign) && hasSecretMember(text) }
}

func mayHaveBareName(text string) bool {
	for before, after := range aroundColons(text) {
		if followsBareName(before, after) {
			return mayNameSecret(text)
		}
	}
	return false
}

// formSigns are those of secretByForm, but for the digits before a colon.
var formSigns = newSignSet("eyJ", "k_live_", "k_test_", "sk-", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox",
	"AKIA", "ASIA", "hvs.", "hvb.", "hvr.", "/B", "-----BEGIN")

func mayHaveSecretForm(text string) bool {
	for before := range aroundColons(text) {
		if len(before) >= 6 && !strings.ContainsFunc(before[len(before)-6:], func(r rune) bool { return r < '0' || r > '9' }) {
			return true
		}
	}
	return formSigns.anyIn(text)
}
