// Package etag implements entity tags and the preconditions on them: RFC 9110 §8.8.3 and §13, and
// the 428 of RFC 6585.
//
// It decides and never writes a response, so that a server can check a precondition under the same
// lock or transaction as its write. That is what makes exactly one of many writers win.
//
// A weak tag never matches If-Match, but can match If-None-Match. A match of If-None-Match is 304 for GET and HEAD, and
// 412 for other methods. The package handles neither dates nor ranges.
//
// The package imports only the standard library.
package etag

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// A Tag is an entity tag as it stands in a header, quotes included: "abc" or W/"abc".
type Tag string

// New returns a strong, opaque tag for a version of a resource. The identity must differ between
// resources, so that one's tag is never valid for another.
func New(identity string, version int64) Tag {
	sum := sha256.Sum256([]byte(strconv.FormatInt(version, 10) + " " + identity))
	return Tag(`"` + hex.EncodeToString(sum[:12]) + `"`)
}

func (t Tag) weak() bool { return strings.HasPrefix(string(t), "W/") }

func (t Tag) opaque() string { return strings.TrimPrefix(string(t), "W/") }

// A list is the value of If-Match or If-None-Match. It is nil if the header was not sent.
type list []Tag

const wildcard Tag = "*"

// parseList reads all the lines of one header. It cannot split at commas, which are legal in a tag.
func parseList(name string, lines []string) (list, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	value := strings.Trim(strings.Join(lines, ","), " \t")
	if value == string(wildcard) {
		return list{wildcard}, nil
	}
	var tags list
	for rest := strings.TrimLeft(value, " \t,"); rest != "" || tags == nil; rest = strings.TrimLeft(rest, " \t,") {
		length := tagLength(rest)
		after := strings.TrimLeft(rest[length:], " \t")
		if length == 0 || after != "" && after[0] != ',' {
			return nil, fmt.Errorf(
				`%s is malformed: send the ETag as you received it, quotes included (%s: "abc"), or *`, name, name)
		}
		tags = append(tags, Tag(rest[:length]))
		rest = after
	}
	return tags, nil
}

// tagLength is the length of the entity tag with which s starts, or 0.
func tagLength(s string) int {
	inner, quoted := strings.CutPrefix(Tag(s).opaque(), `"`)
	end := strings.IndexFunc(inner, func(r rune) bool { return r <= ' ' || r == '"' || r == 0x7f })
	if !quoted || end < 0 || inner[end] != '"' {
		return 0
	}
	return len(s) - len(inner) + end + 1
}

// matches compares as RFC 9110 §8.8.3.2 does. Nothing matches a resource that does not exist.
func (l list) matches(current Tag, strong bool) bool {
	for _, tag := range l {
		equal := tag.opaque() == current.opaque() && (!strong || !tag.weak() && !current.weak())
		if current != "" && (equal || tag == wildcard) {
			return true
		}
	}
	return false
}
