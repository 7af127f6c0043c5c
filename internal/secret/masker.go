package infer

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/onceplane/onceplane/internal/memo"
	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/journal"
)

// Secrets hides credentials before the journal gets them. It knows one by its name or its form, and remembers
// the latest, to hide them where they come back with neither. It is safe for concurrent use.
type Secrets struct{ seen *lru.Cache[string, struct{}] }

// NewSecrets returns one that has seen none.
func NewSecrets() *Secrets { return &Secrets{newCache[string, struct{}](256)} }

const mask = "***"

// Seen returns the latest credentials, the longest first.
func (s *Secrets) Seen() []string { return longestFirst(s.seen.Keys()) }

func longestFirst(secrets []string) []string {
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}

// Note remembers a credential that has no telling name or form.
func (s *Secrets) Note(value string) { s.note(value) }

// note passes over a value such as "test", which is a common word too.
func (s *Secrets) note(value string) {
	const shortest = 8
	if len(value) < shortest || len(value) > journal.MaxBody || strings.Contains(value, mask) {
		return
	}
	s.seen.Add(strings.Clone(value), struct{}{})
	if plain, err := url.QueryUnescape(value); err == nil && plain != value && len(plain) >= shortest {
		s.seen.Add(strings.Clone(plain), struct{}{})
	}
}

var (
	// secretName matches a name's words, joined by spaces. A new word needs a sign in nameSigns.
	secretName = regexp.MustCompile(`secret|passw(or)?d|pass ?phrase|key material$|connection string$|code verifier$|(^| )card number$|` +
		`(api|access|private|signing|subscription|account|auth|license|master|app|application|functions|encryption|customer|consumer|write) ?keys?( id)?$|` +
		`(token|signature|credentials?|authorization|authentication|cookie|assertion|sess(ion)? ?id)s?$|(^| )(pass|pw|pwd|appid|pin|otp|cvc|cvv|sig|jwt|auth|bearer|session|hmac)$`)
	harmlessName = regexp.MustCompile(`(client|request|idempotency|next|page|continuation) token$|(max|total|input|output|prompt|completion) tokens$|secret (id|name|arn)$`)
)

var isSecret = memo.Of(func(name string) bool {
	if plain, err := url.QueryUnescape(name); err == nil {
		name = plain
	}
	spaced := strings.Join(naming.Words(name), " ")
	return name == "key" || secretName.MatchString(spaced) && !harmlessName.MatchString(spaced) // "Key" is a tag's
})

// Each of these patterns has a name and then a value. They match text and do not parse it, since a body may be cut short.
var namedValues = []struct {
	sign    func(text string) bool
	pattern *regexp.Regexp
}{
	// JSON
	{hasSecretMember, regexp.MustCompile(`"([^"\\]{1,100})"\s*:\s*"((?:[^"\\]|\\.?)*)`)},
	// JSON in a JSON string
	{hasSecretMemberAnd(`\"`), regexp.MustCompile(`\\"([^"\\]{1,100})\\"\s*:\s*\\"([^"\\]*)`)},
	// XML
	{mayNameSecretAnd("<"), regexp.MustCompile(`<(?:\w+:)?([\w.-]{1,100})(?:\s[^<>]*)?>(?:<!\[CDATA\[)?([^<]+)`)},
	// multipart
	{mayNameSecretAnd(`name="`), regexp.MustCompile(`(?s)\bname="([^"]{1,100})"[^\n]*\n(?:[^\r\n]+\r?\n)*\r?\n(.*?)(?:\r?\n--|$)`)},
	// an attribute
	{mayNameSecretAnd(`="`, "='"), regexp.MustCompile(`([\w.-]{1,100})=["']([^"'<]+)`)},
	// a form or a query
	{mayNameSecretAnd("="), regexp.MustCompile(`(?:\\u0026)?([\w.%\[\]-]{1,100})=([^&?"'\s<;\\]+)`)},
	// an object with a value
	{hasSecretMemberAnd(`"value"`), regexp.MustCompile(`"([^"\\]{1,100})"\s*:\s*\{[^{}]*?"value"\s*:\s*"((?:[^"\\]|\\.?)*)`)},
	// a name beside its value
	{mayHaveNameBesideValue, regexp.MustCompile(`(?i)"(?:name|key)"\s*:\s*"([^"\\]{1,100})"\s*,\s*"value"\s*:\s*"((?:[^"\\]|\\.?)*)`)},
	// GraphQL
	{mayHaveBareName, regexp.MustCompile(`\b(\w{1,100}):\s*\\?"([^"\\]+)`)},
	// YAML
	{mayHaveBareName, regexp.MustCompile(`(?m)^[ \t-]*([\w-]{1,100}): +([^\s"].*)`)},
}

var (
	secretList = regexp.MustCompile(`"([^"\\]{1,100})"\s*:\s*(\[[^\]{]*\]?|\d+)`)
	// A new form needs a sign in formSigns.
	secretByForm = regexp.MustCompile(`eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|\b(?:[sr]k_(?:live|test)_|sk-|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-)[\w-]{8,}|` +
		`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bhv[sbr]\.[\w-]{8,}|\bT[A-Z0-9]{8,}/B[A-Z0-9]{8,}/\w{20,}|\d{6,}:[\w-]{30,}|(?s:-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))`)
	// oauthCode is long, unlike the code of a country or an error.
	oauthCode   = regexp.MustCompile(`((?:^|[?&])code=)[^&"\s]{16,}`)
	afterScheme = regexp.MustCompile(`(\b(?:Bearer|Basic) )[\w.~+/=-]{12,}|(://[^/@\s:"]*:)[^/@\s"]+(@)`)
)

// Hide masks the credentials in a body, a query, a path or a header's value.
func (s *Secrets) Hide(text string) string {
	if text == "" {
		return ""
	}
	if mayHaveSecretForm(text) {
		text = secretByForm.ReplaceAllStringFunc(text, s.noteAndMask)
	}
	if containsAny(text, "Bearer ", "Basic ", "@") {
		text = afterScheme.ReplaceAllString(text, "${1}${2}"+mask+"${3}")
	}
	if strings.Contains(text, "code=") {
		text = oauthCode.ReplaceAllString(text, "${1}"+mask)
	}
	if mayHaveNamedValue(text) {
		text = s.hideNamedValues(text)
	}
	for _, secret := range longestFirst(slices.DeleteFunc(s.seen.Keys(), func(secret string) bool { return !strings.Contains(text, secret) })) {
		text = strings.ReplaceAll(text, secret, mask)
	}
	return text
}

func (s *Secrets) hideNamedValues(text string) string {
	for _, named := range namedValues {
		if named.sign(text) {
			text = replaceValues(named.pattern, text, s.noteAndMask)
		}
	}
	if hasSecretMember(text) {
		text = replaceValues(secretList, text, func(string) string { return `"` + mask + `"` })
	}
	return text
}

func (s *Secrets) noteAndMask(secret string) string {
	s.note(secret)
	return mask
}

// standIn replaces an id that is a credential too, and still tells it from others.
func standIn(id string) string { return fmt.Sprintf("%s%.6x", mask, sha256.Sum256([]byte(id))) }

func replaceValues(pattern *regexp.Regexp, text string, with func(value string) string) string {
	var hidden strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if value := text[at[4]:at[5]]; strings.TrimSpace(value) != "" && isSecret(text[at[2]:at[3]]) {
			hidden.WriteString(text[done:at[4]] + with(value))
			done = at[5]
		}
	}
	return hidden.String() + text[done:]
}

// Capture is [journal.NewCapture] with no credential. The body is decompressed, and may be only the start of one of that size.
func (s *Secrets) Capture(header http.Header, body []byte, size int64) journal.Capture {
	for name, values := range header {
		if isSecret(name) {
			for _, value := range values {
				s.noteHeader(name, value)
			}
		}
	}
	// A credential that straddles the journal's limit must still be seen whole.
	c := journal.NewCapture(header, []byte(s.Hide(string(body[:min(len(body), 2*journal.MaxBody)]))))
	c.Size = int(size)
	for i, h := range c.Headers {
		if h.Name != "Authorization" {
			c.Headers[i].Value = s.Hide(h.Value)
			continue
		}
		kept := scheme.FindString(h.Value)
		s.Hide(h.Value[len(kept):]) // to note its parts, such as a signature
		c.Headers[i].Value = kept + mask
	}
	return c
}

var scheme = regexp.MustCompile(`^(?i:bearer|basic|digest|token|oauth|[\w-]*hmac[\w-]*) `)

func (s *Secrets) noteHeader(name, value string) {
	switch name {
	case "Cookie":
		for cookie := range strings.SplitSeq(value, ";") {
			_, secret, _ := strings.Cut(cookie, "=")
			s.note(secret)
		}
	case "Set-Cookie":
		if cookie, err := http.ParseSetCookie(value); err == nil {
			s.note(cookie.Value)
		}
	default:
		credential := value[strings.LastIndexAny(value, " \t")+1:]
		s.note(credential)
		if pair, err := base64.StdEncoding.DecodeString(credential); err == nil && strings.EqualFold(scheme.FindString(value), "basic ") {
			user, password, _ := strings.Cut(string(pair), ":")
			if s.note(password); password == "" { // then the user's name is the key
				s.note(user)
			}
		}
	}
}
