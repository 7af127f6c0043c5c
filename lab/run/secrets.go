package run

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/lab/journal"
)

// This file keeps credentials out of a report.

var (
	// secretName matches a variable's name by its last word, so that KEY_FILE and AUTH_URL are no secrets.
	secretName = regexp.MustCompile(`(?i)(secret|token|passw(or)?d|passphrase|credentials?|authorization|cookie|(api|access|private|secret)key|` +
		`connection_?string|(^|[_.-])(key|key_id|pass|pwd|pat|auth|dsn|session|signature))s?([_.-]?\d+|[_.-](value|base64|b64|json))?$`)
	// secretValue matches a password in a URL or a list of settings, a scheme of Authorization, and well-known prefixes.
	secretValue = regexp.MustCompile(`://[^/@\s]*:[^/@\s{]+@|(?i:(password|pwd|secret|token|key|sig)"?\s*[=:]\s*"?[^\s;&{"])|^(?i:bearer|basic) [^{]|` +
		`^(sk[-_]|rk_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|ASIA|eyJ|-----BEGIN)`)
	placeholder = regexp.MustCompile(`\{(url|token|project|api)\}`)
)

// looksSecret reports whether a variable of --env should be kept out of a report.
func looksSecret(name, value string) bool {
	setting := slices.Contains([]string{"", "0", "1", "true", "false"}, strings.ToLower(value))
	return secretValue.MatchString(value) || secretName.MatchString(name) && !setting && !placeholder.MatchString(value)
}

var urlPassword = regexp.MustCompile(`://[^/@\s]*:([^/@\s]+)@`)

// givenSecrets returns the values of --env that look secret, and the parts of them that a program may print alone.
func (r *Report) givenSecrets() (all []string) {
	for _, variable := range r.Method.Options.Env {
		if name, value, _ := strings.Cut(variable, "="); looksSecret(name, value) {
			all = append(all, value, value[strings.LastIndexAny(value, " \t")+1:])
			if match := urlPassword.FindStringSubmatch(value); match != nil {
				all = append(all, match[1])
			}
		}
	}
	return append(all, r.Method.Secrets...)
}

// Hide masks the credentials in a text that quotes the command or the server.
func (r *Report) Hide(text string) string {
	return masker(shortestGiven, slices.Concat(r.givenSecrets(), r.sent)).Replace(text)
}

const (
	// shortestFound keeps a word that only has a secret's name, such as the value of a tag "key", from being
	// hidden all over a command's output.
	shortestFound = 16
	// shortestGiven does the same for a made-up credential in --env, such as "test".
	shortestGiven = 6
)

// masker replaces each of the secrets that is long enough, the longest first. It knows them in a URL and in JSON too.
func masker(shortest int, secrets []string) *strings.Replacer {
	var pairs []string
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if len(secret) >= shortest {
			quoted, _ := jsontext.AppendQuote(nil, secret) // it mends invalid UTF-8
			inQuery := url.QueryEscape(secret)
			for _, form := range []string{secret, string(quoted[1 : len(quoted)-1]), inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(secret)} {
				pairs = append(pairs, form, "***")
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// mask hides the sandbox's credentials, those that the server gave out, and those that were given with --env.
func (x *Execution) mask(sandbox, given []string) {
	var found []string
	for i := range x.Entries {
		found = append(found, x.Entries[i].Response.Secrets()...)
	}
	hide := masker(shortestGiven, given).Replace
	x.Exit.Output = journal.Mask(masker(shortestGiven, slices.Concat(sandbox, given)).Replace(masker(shortestFound, found).Replace(x.Exit.Output)))
	for i := range x.Findings {
		x.Findings[i].Message = hide(x.Findings[i].Message)
	}
	for i := range x.Entries {
		e := &x.Entries[i]
		if *e = e.Masked(); len(given) == 0 {
			continue
		}
		e.Named, e.UpstreamFailure = hide(e.Named), hide(e.UpstreamFailure)
		e.Path, e.Query, e.Key, e.Target, e.Collection = hide(e.Path), hide(e.Query), hide(e.Key), hide(e.Target), hide(e.Collection)
		for _, capture := range []*journal.Capture{&e.Request, &e.Response} {
			capture.Body = []byte(hide(string(capture.Body)))
			for j := range capture.Headers {
				capture.Headers[j].Value = hide(capture.Headers[j].Value)
			}
		}
	}
}
