package schema

import (
	"fmt"
	"regexp"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// The limits on the patterns that only backtracking can match, in one check.
const (
	maxPatternTime  = time.Second
	maxPatternText  = 1 << 20
	maxPatternStack = 4 << 20
)

// A pattern is a schema's. Go's regexp takes linear time, so it matches all that it can compile.
type pattern struct {
	text string
	// backtracking is set if Go cannot compile the text, as when that has a look-ahead.
	backtracking *regexp2.Regexp
	// linear then lacks the look-arounds, and serves only to make up strings. It may be nil.
	linear *regexp.Regexp
}

var (
	unicodeEscape = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`)
	lookAround    = regexp.MustCompile(`\(\?<?[=!](\\.|\[(\\.|[^\]])*\]|\((\\.|[^()])*\)|[^()])*\)`)
)

// compile returns nil for a text that is no regular expression, and warns of it once.
func (r *Reader) compile(text string) *pattern {
	if p, ok := r.patterns[text]; ok {
		return p
	}
	p, err := newPattern(text)
	if err != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the pattern %.80q is not enforced, since it does not compile", text))
	}
	r.patterns[text] = p
	return p
}

func newPattern(text string) (p *pattern, err error) {
	p = &pattern{text: text}
	forGo := unicodeEscape.ReplaceAllString(text, `\x{$1}`)
	p.linear, err = regexp.Compile(forGo)
	if err == nil {
		return p, nil
	}
	p.backtracking, err = regexp2.Compile(text, regexp2.RE2, regexp2.OptionMaxBacktrackingStackSize(maxPatternStack))
	if err != nil {
		return nil, err
	}
	p.backtracking.MatchTimeout = maxPatternTime
	p.linear, _ = regexp.Compile(lookAround.ReplaceAllString(forGo, "")) // nil if it has a back-reference
	return p, nil
}

// matches makes the checker give up if the pattern passes a limit.
func (c *checker) matches(p *pattern, text string) bool {
	c.steps += len(text) / bytesInAStep
	if p.backtracking == nil {
		return p.linear.MatchString(text)
	}
	c.isOutOfTime = c.isOutOfTime || c.patternTime > maxPatternTime || len(text) > maxPatternText
	if c.isOutOfTime {
		return false
	}
	start := time.Now()
	matched, err := p.backtracking.MatchString(text)
	c.patternTime += time.Since(start)
	c.isOutOfTime = err != nil
	return matched
}
