package naming

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/memo"
)

// IDWords returns the words in which the name of an id ends, the most common first. An ARN is an id too,
// but no path has one.
func IDWords() []string { return []string{"id", "uuid", "sid", "uid", "guid", "gid"} }

var idEndings = append(IDWords(), "arn")

// IDOwner reports whether a member of this name holds an id, and of what: "order" for order_id, and "" for id itself.
func IDOwner(member string) (owner string, isID bool) {
	all := Words(member)
	if len(all) == 0 || !slices.Contains(idEndings, all[len(all)-1]) {
		return "", false
	}
	return strings.Join(all[:len(all)-1], " "), true
}

// IsID reports whether a member of this name holds an id.
func IsID(member string) bool {
	_, isID := IDOwner(member)
	return isID
}

// UUID finds one in a text, in either letter case.
var UUID = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// LooksLikeID tells an id from a fixed word in a path.
func LooksLikeID(segment string) bool { return uuid.Validate(segment) == nil || hasFormOfID(segment) }

var (
	version = regexp.MustCompile(`^(v\d+(\.\d+)*([a-z]+\d*)?|\d\.\d)$`)
	// wordWithDigits matches such as oauth2, ipv6-pools and x509.
	wordWithDigits = regexp.MustCompile(`^([A-Za-z]+[-_.])*([a-z]*[g-z][a-z]*\d{1,3}|ec2|\dfa|\dds?|k8s|i18n)([-_.][A-Za-z]+)*$`)
	onlyWords      = regexp.MustCompile(`^[A-Za-z_.$~-]*$`)
	// randomLetters matches the ids that happen to have no digit: cus_NffrFeUfNVxHib, or hexadecimal ones.
	randomLetters = regexp.MustCompile(`^[a-z]+_([a-z]+_)?[a-z]*([A-Z][a-z]*){3,}$|^([a-z]+[-_])?[a-f]{8,}$|` +
		`[A-Z]{2}[a-z]+[A-Z]{2}|^[A-Z]{16,}$`)
)

var hasFormOfID = memo.Of(func(segment string) bool {
	if version.MatchString(segment) || wordWithDigits.MatchString(segment) {
		return false
	}
	return !onlyWords.MatchString(segment) || randomLetters.MatchString(segment)
})
