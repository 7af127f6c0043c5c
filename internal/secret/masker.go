package secret

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A secret is masked where it comes back only from these lengths on, since a value such as "test" is a common
// word too. A shorter one is masked where its name or its flag gives it away.
const (
	shortestGiven = 6  // by the user
	shortestSeen  = 8  // in traffic
	shortestKey   = 16 // in traffic, under the name "key"
)

// These bound the memory that traffic can take.
const (
	mostSeen    = 256
	longestSeen = 8 << 10
)

// A Masker hides what [Hide] does, and the secrets that it knows, wherever they come back and however a URL or JSON
// escapes them. It keeps those that it is given for good, and the latest of those that it has seen in traffic.
// It is safe for concurrent use.
type Masker struct {
	seen *lru.Cache[string, struct{}]

	mu        sync.RWMutex // guards the rest
	given     []string
	variables []Variable
}

// NewMasker returns one that knows no secret.
func NewMasker() *Masker {
	seen, _ := lru.New[string, struct{}](mostSeen) // it fails only for a size below 1
	return &Masker{seen: seen}
}

// Hide masks the secrets in any text, and remembers them. To show a part of a text, hide first and cut then.
func (m *Masker) Hide(text string) string {
	if text == "" {
		return ""
	}
	spans := find(text, m.Known())
	var learned []string
	for _, s := range spans {
		if !s.inPlace {
			learned = append(learned, m.see(s.of(text))...)
		}
	}
	if len(learned) > 0 { // the text may have them a second time, with no name
		spans = append(spans, find(text, learned)...)
	}
	return masked(text, spans)
}

// HideTail is [Masker.Hide] for a text whose start is lost. It leaves out the first line, or else the first word,
// which may be the rest of a secret.
func (m *Masker) HideTail(text string) string {
	hidden := m.Hide(text)
	for _, end := range []string{"\n", " ", Mask} {
		if _, rest, _ := strings.Cut(hidden, end); rest != "" {
			return rest
		}
	}
	return ""
}

// Known returns the secrets that it looks for.
func (m *Masker) Known() []string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return append(m.seen.Keys(), m.given...)
}

// Note keeps secrets for good.
func (m *Masker) Note(secrets ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, secret := range secrets {
		for _, spelling := range spellings(secret, shortestGiven) {
			if !slices.Contains(m.given, spelling) {
				m.given = append(m.given, spelling)
			}
		}
	}
}

// NoteHeader keeps for good the credential in a line such as "Authorization: Bearer x", whatever the header's name.
func (m *Masker) NoteHeader(line string) {
	name, value, _ := strings.Cut(line, ":")
	m.Note(credentialsIn(http.CanonicalHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value))...)
}

// See remembers a secret of the traffic that has no telling name or form.
func (m *Masker) See(secret string) { m.see(secret) }

// SeeHeader remembers the credentials among the headers of a request or a response.
func (m *Masker) SeeHeader(header http.Header) {
	for name, values := range header {
		if !IsName(name) {
			continue
		}
		for _, value := range values {
			for _, credential := range credentialsIn(name, value) {
				m.see(credential)
			}
		}
	}
}

// see returns the spellings that are new to it.
func (m *Masker) see(secret string) (learned []string) {
	if len(secret) > longestSeen {
		return nil
	}
	for _, spelling := range spellings(secret, shortestSeen) {
		if _, ok := m.seen.Get(spelling); !ok {
			m.seen.Add(strings.Clone(spelling), struct{}{})
			learned = append(learned, spelling)
		}
	}
	return learned
}

// spellings returns a secret as it was written and as it may have been meant. A form writes a space as +.
func spellings(secret string, shortest int) []string {
	if len(secret) < shortest || strings.Contains(secret, Mask) {
		return nil
	}
	var all []string
	for r := range readings(secret) {
		all = append(all, r.text, strings.ReplaceAll(r.text, " ", "+"))
	}
	all = append(all, plain(strings.ReplaceAll(secret, "+", " ")))
	return slices.DeleteFunc(slices.Compact(all), func(spelling string) bool { return len(strings.TrimSpace(spelling)) < shortest })
}

// credentialsIn returns the parts of a header's value that may come back alone. The name is canonical.
func credentialsIn(name, value string) (credentials []string) {
	switch name {
	case "Set-Cookie":
		value, _, _ = strings.Cut(value, ";")
		fallthrough
	case "Cookie":
		for cookie := range strings.SplitSeq(value, ";") {
			_, secret, _ := strings.Cut(cookie, "=")
			credentials = append(credentials, strings.Trim(secret, `" `))
		}
		return credentials
	}
	last := value[strings.LastIndexAny(value, " \t")+1:]
	credentials = append(credentials, last)
	if strings.Contains(value, "=") { // parameters, such as a signature
		credentials = append(credentials, In(value)...)
	}
	if !strings.HasPrefix(lowerASCII(value), "basic ") {
		return credentials
	}
	pair, _ := base64.StdEncoding.DecodeString(last) // what it read before an error is secret too
	user, password, _ := strings.Cut(string(pair), ":")
	if password == "" { // then the user's name is the key
		return append(credentials, user)
	}
	return append(credentials, password)
}
