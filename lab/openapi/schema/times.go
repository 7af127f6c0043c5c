package schema

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	aboutNow = regexp.MustCompile(`^(date|time|last)?(created?|creation|updated?|modified|modification|started)` +
		`(at|on|time|date|timestamp|datetime|utc)?$`)
	errorNames = strings.Fields("error errors lasterror errormessage errorcode failurereason failurecode failuremessage")
)

// IsAboutNow is true of the folded name of a member that says when its object was made or changed.
func IsAboutNow(name string) bool {
	return (strings.Contains(name, "at") || strings.Contains(name, "modifi") || strings.Contains(name, "started")) &&
		aboutNow.MatchString(name)
}

// IsError is true of the folded name of a member that a success does not have.
func IsError(name string) bool { return slices.Contains(errorNames, name) }

// Time returns the instant as the schema writes times. It reports false for a schema that cannot hold one.
func (s *Schema) Time(t time.Time) (any, bool) {
	if !s.IsScalar() {
		return nil, false
	}
	t = t.UTC()
	candidates := []any{t.Format(time.RFC3339), t.Format(time.DateOnly), Int(t.Unix())}
	sample := s.Sample()
	switch {
	case s.Format == "date-time-rfc-2822":
		candidates[0] = t.Format(time.RFC1123Z)
	case !s.Is(String) && len(Text(sample)) >= 13:
		candidates[2] = Int(t.UnixMilli())
	case !s.Is(String) && sample != nil && len(Text(sample)) < 9: // a count, as in "created": 3
		return nil, false
	}
	return new(checker).firstFitting(s, candidates)
}
