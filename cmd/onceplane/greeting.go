package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/server"
)

// greeting is what serve prints once it listens. The user's own APIs come first.
func (c *serveCommand) greeting(running *server.Server) string {
	base := cmp.Or(secret.Hide(running.Config.PublicURL), loopback.Reachable(running.URL))
	token, authorization := c.shownToken(running)

	var text strings.Builder
	row := func(name, value string) { fmt.Fprintf(&text, "  %-8s %s\n", name, value) }
	fmt.Fprintf(&text, "onceplane listening on %s\n\n", running.URL)
	for i, api := range running.APIs {
		row(api.Label.API, secret.Hide(running.APIURLs[i])+" "+api.Purpose())
		if len(api.Hosts) > 0 {
			row("", "also as "+strings.Join(api.Description.Hosts, ", ")+", with the variables of `onceplane env`")
		}
	}
	row("console", base+"/")
	row("spec", base+"/docs")
	if running.Config.AdminToken != c.AdminToken {
		row("admin", running.Config.AdminToken)
	}
	if len(running.APIs) > 0 {
		text.WriteString(invitation(running) + "\nThe built-in cloud runs too:\n\n")
	}
	row("project", "demo")
	row("token", token)
	fmt.Fprintf(&text, `
Send this twice, and there is one volume:

  curl %s \
    -H %s -H 'Content-Type: application/json' \
    -H 'Idempotency-Key: first-volume' -d '{"name": "data", "size_gb": 10}'

`, shellescape.Quote(base+"/api/v1/scopes/demo/volume/volumes"), authorization)
	return text.String()
}

// shownToken hides a token that was given, since that may be meant to stay out of logs. The header is for a shell.
func (c *serveCommand) shownToken(running *server.Server) (token, header string) {
	switch c.APIToken {
	case "":
		return running.Config.APIToken, shellescape.Quote("Authorization: Bearer " + running.Config.APIToken)
	case os.Getenv("ONCEPLANE_API_TOKEN"):
		return "as given in ONCEPLANE_API_TOKEN", `"Authorization: Bearer $ONCEPLANE_API_TOKEN"`
	}
	return "as given in --api-token", `'Authorization: Bearer YOUR_TOKEN'`
}

// invitation has a fault and a request for the first of the user's APIs.
func invitation(running *server.Server) string {
	example := running.APIs[0].Example(secret.Hide(running.APIURLs[0]), time.Now())
	advice := "To watch a retry, lose a response and send a request"
	if example.IsOutline {
		advice = "To watch a retry, lose a response and send one of your API's writes"
	}
	commands := "onceplane fault " + shellescape.Quote(example.Operation) + " drop_after\n" + example.Curl
	var indented strings.Builder
	for line := range strings.SplitSeq(commands, "\n") {
		indented.WriteString("  " + visible.Text(line) + "\n")
	}
	return fmt.Sprintf("\nPoint your client at %s. Then `onceplane verdict` judges its requests.\n%s:\n\n%s",
		secret.Hide(english.WordSeries(running.APIURLs, "and")), advice, &indented)
}
