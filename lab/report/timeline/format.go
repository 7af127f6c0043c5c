package timeline

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
)

// This file shortens paths and times for a reader.

// Shorten takes from a path what every path of a sandbox's cloud starts with, and most of each UUID.
func Shorten(path string) string {
	if before, rest, ok := strings.Cut(path, "/api/v1/scopes/"); ok {
		if _, rest, ok = strings.Cut(rest, "/"); ok {
			path = before + "…/" + rest
		}
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		id, err := uuid.Parse(segment)
		switch {
		case err != nil:
		case id.Version() == 7: // it starts with the time, which those of one test share
			segments[i] = "…" + segment[len(segment)-8:]
		default:
			segments[i] = segment[:8] + "…"
		}
	}
	return strings.Join(segments, "/")
}

// Duration words a length of time to the precision that a reader wants at its size.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%g ms", float64(d.Microseconds()/100)/10)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%g s", float64(d.Milliseconds()/100)/10)
	case d < time.Hour:
		return twoUnits(d, time.Minute, "min", time.Second, "s")
	case d < 2*day:
		return twoUnits(d, time.Hour, "h", time.Minute, "min")
	}
	return twoUnits(d, day, "d", time.Hour, "h")
}

func twoUnits(d, large time.Duration, largeName string, small time.Duration, smallName string) string {
	text := fmt.Sprintf("%d %s", d/large, largeName)
	rest := d % large / small
	if rest > 0 {
		text += fmt.Sprintf(" %d %s", rest, smallName)
	}
	return text
}
