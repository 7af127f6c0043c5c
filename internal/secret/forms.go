package secret

import (
	"regexp"
	"strings"
)

// A form is a kind of secret that needs no name.
type form struct {
	name  string
	signs []string
	// pattern has the secret as its first group that matches.
	pattern *regexp.Regexp
	// random is true if ordinary words fit the pattern too.
	random  bool
	inPlace bool
}

var forms = []form{
	{name: "token", signs: []string{"eyJ"}, pattern: pattern(`(eyJ[\w-]{8,}\.[\w-]+\.[\w-]*)`)},
	{
		name: "api key", signs: []string{"k_live_", "k_test_", "sk-", "whsec_"},
		pattern: pattern(`\b((?:[sr]k_(?:live|test)_|sk-)[\w-]{8,}|whsec_[\w+/=-]{8,})`),
	},
	{
		name: "token", signs: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "hvs.", "hvb.", "hvr."},
		pattern: pattern(`\b((?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hv[sbr]\.)[\w-]{8,})`),
	},
	{
		name: "api key", signs: []string{"AKIA", "ASIA", "AIza"},
		pattern: pattern(`\b((?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35})`),
	},
	{
		name: "private key", signs: []string{"PRIVATE KEY-----"},
		pattern: pattern(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))|` +
			`^([\w+/=\s]+-----END [A-Z ]*PRIVATE KEY-----)`), // its start may be lost
	},
	{name: "token", signs: []string{"Bearer ", "Basic "}, pattern: pattern(`\b(?:Bearer|Basic) ([\w.~+/=-]{12,})`), random: true},
	// in a URL, where people leave an @ of the password unescaped
	{name: "password", signs: []string{"@"}, pattern: pattern(`://[^/@\s:"]*:([^/\s"]+)@|\b\w+:([^\s"]+)@(?:tcp|unix)\(`)},
	// OAuth's code is long, unlike that of a country or an error.
	{name: "code", signs: []string{"code="}, pattern: pattern(`(?:^|[?&])code=([^&"\s]{16,})`)},
	// the webhooks of Slack, Discord, Teams, Zapier and Mattermost, and Telegram's bots
	{name: "webhook", signs: []string{"/B"}, pattern: pattern(`\b(T[A-Z0-9]{2,}/B[A-Z0-9]{2,}/\w{12,})`)},
	{name: "webhook", signs: []string{"hooks.slack.com/"}, pattern: pattern(`hooks\.slack\.com/\w+/([\w/-]+)`)},
	{
		name: "webhook", signs: []string{"hooks/", "/IncomingWebhook/"}, random: true,
		pattern: pattern(`/(?:api/(?:v\d+/)?webhooks/\d+|hooks/catch/\d+|IncomingWebhook)/([\w-]+)|/hooks/([a-z0-9]{26})\b`),
	},
	{name: "token", signs: []string{"/bot", ":AA"}, pattern: pattern(`/bot(\d{6,}:[\w-]{30,})|(\d{6,}:AA[\w-]{30,})`)},
	// a card's number, whether or not its check digit is right
	{
		name: "card number", signs: []string{`"number"`}, inPlace: true,
		pattern: pattern(`[cC]ard"\s*:\s*\{(?:[^{}]|\{[^{}]*\})*?"number"\s*:\s*(?:"([^"]+)|(\d+))`),
	},
	// Any part of a ROS template may be a password, and whether a parameter is NoEcho is said in a template that
	// the request need not carry. So these are hidden whole.
	{
		name: "template", signs: []string{"TemplateBody=", "ParameterValue="}, inPlace: true,
		pattern: pattern(`(?:^|[&?])(?:TemplateBody|Parameters[\w.%]*ParameterValue)=([^&\n]*)`),
	},
}

// HasForm reports whether a text holds a secret that needs no name, such as sk_live_….
func HasForm(text string) bool { return len(findByForm(text, new(sieveOf(text)))) > 0 }

func findByForm(text string, signs *sieve) (spans []span) {
	for i := range forms {
		f := &forms[i]
		if !signs.hasAny(text, f.signs) {
			continue
		}
		for _, match := range f.pattern.FindAllStringSubmatchIndex(text, -1) {
			s, _ := firstGroup(match)
			if !f.random || looksRandom(s.of(text)) {
				spans = append(spans, span{start: s.start, end: s.end, name: f.name, inPlace: f.inPlace})
			}
		}
	}
	return spans
}

const schemes = `(?i:bearer|basic|digest|token|oauth|[\w-]*hmac[\w-]*)`

var scheme = pattern(`^` + schemes + ` `)

// Scheme returns the start of an Authorization header that is no secret, such as "Bearer ", or "".
func Scheme(value string) string {
	if !strings.Contains(value, " ") {
		return ""
	}
	return scheme.FindString(value)
}
