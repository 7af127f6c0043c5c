// Package field tells from a value's name and form what it is for. Evidence uses that to leave out the values that
// change whether or not any work was done.
package field

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
)

// A Role is what a value is for.
type Role int

// The roles.
const (
	Content Role = iota // none of the others
	Time                // a moment or a duration
	Call                // belongs to one request: its id, its trace, or the machine that served it
	Attempt             // counts retries
	Cursor
	Version
	Quota
	Digest
	Status
	ID
)

// names gives the role by the words of a dotted path, which are in lower case and joined by spaces. The first row that
// matches wins.
var names = []struct {
	role    Role
	pattern *regexp.Regexp
}{
	{Time, ending(`at|time|timestamp|ts|date|datetime|expires|expiry|ttl|age|` +
		`duration|elapsed|uptime|took|latency|ms|millis|milliseconds`)},
	{Call, ending(`(request|req|trace|span|correlation|debug|log|invocation|call|session|` +
		`host|server|activity|amz) ?(id|uuid|guid)( 2)?`)},
	{Call, ending(`requestid|traceid|trace|traceparent|ray|nonce|host|hostname|server|node|pod|worker|served by|via|pid`)},
	{Call, regexp.MustCompile(`^(response metadata|meta|debug|tracing|extensions|consumed capacity) `)},
	{Attempt, ending(`(attempt|retry|delivery) (count|number|no)|attempts?|retry|retries|tries`)},
	{Cursor, ending(`cursor|marker|(next|page|continuation|sync|resume) (token|link|url|page)|next`)},
	{Version, ending(`version|revision|rev|generation|etag|seq|sequence( number)?|epoch`)},
	{Version, ending(`edits|updates|(edit|update|change|modification|mod) count`)},
	{Quota, regexp.MustCompile(`(^| )(quota|rate ?limit|(requests?|calls?) (remaining|left|used|count)|remaining)( |$)`)},
	{Digest, regexp.MustCompile(`(^| )(md ?5|sha ?\d*|crc ?\d*|hash|checksum|digest|signature|fingerprint)`)},
	{Status, ending(`status|state|status code|outcome`)},
	{ID, ending(`id|ids|uuid|guid|uid|sid|arn|ref|reference|number|no|key`)},
}

func ending(words string) *regexp.Regexp { return regexp.MustCompile(`(^| )(` + words + `)$`) }

// RoleOf takes a value with its dotted path, or with the name of its header.
func RoleOf(path, value string) Role {
	if IsTime(value) {
		return Time
	}
	spaced := spacedWords(path)
	for _, row := range names {
		if row.pattern.MatchString(spaced) {
			return row.role
		}
	}
	return Content
}

func spacedWords(path string) string {
	var words []string
	for step := range strings.SplitSeq(content.WithoutIndexes(path), ".") {
		words = append(words, naming.Words(step)...)
	}
	return strings.Join(words, " ")
}

var amountName = regexp.MustCompile(`(^| )(amount|sum|quantity|qty|units|points|credits|cents|value|n|count|by|step|add|delta|` +
	`inc|incr|increment|decr|decrement)( |$)`)

// IsAmount reports whether a dotted path sounds like that of something to add or to take away.
func IsAmount(path string) bool { return amountName.MatchString(spacedWords(path)) }

// denial matches the words of a path, an equals sign and a value, all in lower case.
var denial = regexp.MustCompile(`(^| )(ok|success|created|accepted|inserted)=false$|` +
	`(^| )(duplicate|deduplicated|deduped|replay|replayed|skipped|ignored)=true$|` +
	`(^| )(status|state|result|outcome|code|error)=` +
	`(duplicate|dedup|already|exists|ignored|skipped|noop|rejected|refused|error|fail)`)

// DeniesWork reports whether a value in the body of a success says that nothing was done, as "ok": false does.
func DeniesWork(path, value string) bool {
	return denial.MatchString(spacedWords(path) + "=" + strings.ToLower(value))
}

const (
	clock = `\d{1,2}:\d\d:\d\d(?:[.,]\d+)?(?: ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?`
	month = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
	day   = `\d{4}[-/]\d\d[-/]\d\d|\d{1,2}[ /-]` + month + `[ /-]\d{4}|` + month + ` +\d{1,2}`
	// epoch is a count of seconds, or of a smaller unit, since 1970 that falls between 2017 and 2036.
	epoch  = `(?:1[5-9]|20)\d{8}(?:\d{3}){0,3}(?:\.\d+)?`
	moment = `(?:[A-Z][a-z]{2},? )?(?:` + day + `)(?:[T :]` + clock + `)?|` + clock + `|\d{8}T\d{6}Z|` + epoch
)

var (
	wholeTime = regexp.MustCompile(`^(?:` + moment + `)$`)
	anyTime   = regexp.MustCompile(`\b(?:` + moment + `)\b`)
)

// IsTime reports whether a value has the form of a date or a time of day.
func IsTime(value string) bool { return wholeTime.MatchString(value) }

// WithoutTimes puts a word in place of each date and time in a text.
func WithoutTimes(text string) string { return anyTime.ReplaceAllString(text, "TIME") }

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?$`)

// Number reads a decimal number.
func Number(value string) (number float64, ok bool) {
	if !decimal.MatchString(value) {
		return 0, false
	}
	number, err := strconv.ParseFloat(value, 64)
	return number, err == nil
}

// IsNumber reports whether [Number] can read the value.
func IsNumber(value string) bool {
	_, ok := Number(value)
	return ok
}
