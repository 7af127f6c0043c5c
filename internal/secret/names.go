package secret

import (
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/internal/memo"
	"github.com/onceplane/onceplane/internal/naming"
)

// This file tells which names are those of secrets. Its patterns match a name's words, in lower case and joined by spaces.

var (
	secretName = regexp.MustCompile(`secret|passw(or)?d|pass ?phrase|` +
		`(key material|connection ?string|code verifier|security ?code|card ?(number|no|num)|user ?data)$|` +
		`(api|access|private|signing|subscription|account|auth|license|master|app|application|functions|` +
		`encryption|customer|consumer|write) ?keys?( id)?$|` +
		`(token|signature|credentials?|authorization|authentication|cookie|assertion|sess(ion)? ?id)s?$|` +
		`(^| )(pass|pw|pwd|appid|pin|otp|pan|cvc2?|cvv2?|sig|jwt|auth|bearer|session|hmac)$`)
	// nameSigns are the signs of secretName.
	nameSigns = []string{
		"secret", "pass", "pw", "key", "token", "auth", "sig", "credential", "cookie", "sess", "connection", "verifier",
		"security", "card", "data", "assertion", "appid", "pin", "otp", "pan", "cvc", "cvv", "jwt", "bearer", "hmac",
	}
	// secretSetting matches what is secret only as a variable or a flag, such as STRIPE_KEY.
	secretSetting = regexp.MustCompile(`(^| )(keys?|key id|pat|dsn)$`)
	harmlessName  = regexp.MustCompile(`(client|request|idempotency|next|page|continuation) token$|` +
		`(max|total|input|output|prompt|completion) tokens$|` +
		`(idempotency|idempotent|idem|public|partition|sort|primary|cache|routing|object) keys?$|` +
		`(secret|password)s? (id|name|arn|version|file|path|dir|stdin|length)$|^no `)

	// settingSuffix matches what may follow the telling word of a variable, as in TOKEN_2.
	settingSuffix = regexp.MustCompile(` ?\d+$| (value|base64|b64|json)$`)
)

const (
	longestName = 100
	// bareKey is the name of many a credential, and of much else. "Key" is a tag's.
	bareKey = "key"
)

// IsName reports whether a member, a parameter or a header of this name holds a secret.
func IsName(name string) bool { return isName(name[max(0, len(name)-longestName):]) }

var isName = memo.Of(func(name string) bool {
	words := wordsOf(plain(name))
	return name == bareKey || secretName.MatchString(words) && !harmlessName.MatchString(words)
})

// isSettingName is [IsName] for a variable or a flag.
func isSettingName(name string) bool {
	if name == "PWD" {
		return false
	}
	words := settingSuffix.ReplaceAllString(wordsOf(name), "")
	return (secretName.MatchString(words) || secretSetting.MatchString(words)) && !harmlessName.MatchString(words)
}

func wordsOf(name string) string { return strings.Join(naming.Words(name), " ") }
