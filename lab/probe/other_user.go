package probe

import (
	"errors"
	"net/http"
	"regexp"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file reads --other-user, and keeps its values out of the report.

var headerLine = regexp.MustCompile(`^\s*([\w!#$%&'*+.^|~-]+)\s*:\s*(\S[^\x00-\x1f]*?)\s*$`)

// parseOtherUser never quotes a line, which holds a credential.
func parseOtherUser(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		parts := headerLine.FindStringSubmatch(line)
		if parts == nil {
			return nil, errors.New("--other-user must be HEADER: VALUE, such as 'Authorization: Bearer TOKEN'")
		}
		header.Add(parts[1], parts[2])
	}
	return header, nil
}

// hideOtherUser masks the headers of --other-user, whose values may be too short to look for in other places.
func (p *Probe) hideOtherUser(entries []journal.Entry) {
	for i := range entries {
		for j, header := range entries[i].Request.Headers {
			if p.otherUser.Get(header.Name) != "" {
				entries[i].Request.Headers[j].Value = secret.Mask
			}
		}
	}
}
