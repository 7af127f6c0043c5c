// Package prose words what many messages of the lab have.
package prose

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Series lists a few names as a sentence would, and counts the rest.
func Series(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	return english.WordSeries(names, "and")
}

// Status is such as "404 Not Found". One that has no name is only its number.
func Status(code int) string { return strings.TrimSpace(fmt.Sprint(code, " ", http.StatusText(code))) }
