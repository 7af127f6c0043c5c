package observer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/onceplane/onceplane/lab/evidence/field"
)

var (
	// rule is the line that a table has under its header, and sometimes above and below itself.
	rule = regexp.MustCompile(`^[-+=|\s\x{2500}-\x{257F}]+$`)
	// remark is what psql, mysql and redis-cli print beside the data.
	remark = regexp.MustCompile(`^(\(\d+ rows?\)|\d+ rows? in set.*|Empty set.*|Time: [\d.]+ ms.*|-\[ RECORD \d+ \].*|\*+ \d+\. row \*+|` +
		`\((nil|empty (array|set|list or set))\))$`)
	// replyPrefix is how redis-cli marks a number, or numbers an item.
	replyPrefix = regexp.MustCompile(`^(\d+\) +)*(\((integer|double)\) )?`)
	// ordinaryName matches a name with a digit that is no id, such as s3_objects or mail2.log.
	ordinaryName = regexp.MustCompile(`^[A-Za-z_. /-]*[A-Za-z]\d{1,2}([_. /-][A-Za-z_. /-]*)?$|^[A-Za-z]{1,3}\d[A-Za-z]+$`)
)

// A line is one row of data.
type line struct {
	cells []string
	// name is its cells that are not numbers.
	name    string
	numbers []float64
	// startsWithID is true of a table's row whose first column is a number, and which has text too.
	startsWithID bool
}

// readLines returns the rows of data, and the header that a rule sets apart from them, if there is one.
func readLines(text string) (lines []line, header line) {
	var kept []string
	for raw := range strings.Lines(text) {
		raw = strings.TrimSpace(raw)
		if raw != "" && !remark.MatchString(raw) {
			kept = append(kept, raw)
		}
	}
	for i, raw := range kept {
		switch {
		case rule.MatchString(raw):
		case isAboveRule(kept, i) && !isLastInBox(kept, i):
			header = newLine(raw)
		default:
			lines = append(lines, newLine(raw))
		}
	}
	return lines, header
}

func isAboveRule(lines []string, i int) bool { return i+1 < len(lines) && rule.MatchString(lines[i+1]) }

// isLastInBox tells the last row of a table in a box from its header, which is at the top of the box.
func isLastInBox(lines []string, i int) bool {
	inBox := strings.HasPrefix(lines[i], "|") || strings.HasPrefix(lines[i], "│")
	atTop := i == 1 || i > 1 && rule.MatchString(lines[i-1]) && rule.MatchString(lines[i-2])
	return inBox && !atTop
}

func newLine(raw string) line {
	var l line
	var words []string
	for _, text := range strings.FieldsFunc(field.WithoutTimes(replyPrefix.ReplaceAllString(raw, "")), isSeparator) {
		text = strings.TrimLeft(strings.Trim(text, `"'`), "$€£¥")
		l.cells = append(l.cells, text)
		if number, ok := field.Number(text); ok {
			l.numbers = append(l.numbers, number)
		} else {
			words = append(words, text)
		}
	}
	l.name = strings.Join(words, " ")
	l.startsWithID = len(words) > 0 && l.cells[0] != words[0] && strings.ContainsAny(raw, "|│,\t")
	return l
}

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("|│,;:={}[]", r) }

// bareHeader finds a header that has no rule, as sqlite3 -header and mysql print it: only when rows follow.
// It is the first line of every table, and stands nowhere else.
func bareHeader(tables [][]line) string {
	header := ""
	for _, lines := range tables {
		if len(lines) == 0 {
			continue
		}
		first := lines[0]
		isAlone := len(lines) == 1
		comesAgain := slices.ContainsFunc(lines[1:], func(l line) bool { return l.name == first.name })
		if isAlone || comesAgain || len(first.numbers) > 0 || header != "" && first.name != header {
			return ""
		}
		header = first.name
	}
	return header
}
