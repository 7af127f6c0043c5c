package notifications

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/outbox"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// An AllowList has, as host:port, the only receivers that a webhook is sent to.
type AllowList []string

// Allows reports whether a URL's host and port are listed as it writes them, but for letter case.
func (l AllowList) Allows(target string) bool {
	u, err := url.Parse(target)
	if err != nil {
		return false
	}
	address := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
	return slices.ContainsFunc(l, func(allowed string) bool { return strings.EqualFold(allowed, address) })
}

func signingSecret(sandbox *db.Sandbox, channelID string, version int) string {
	key := core.DeriveSecret(sandbox, fmt.Sprint("channel ", channelID, " ", version))
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// Sign sets a webhook's headers, with the real time and the secret that its channel had when it was sent.
func Sign(sandbox *db.Sandbox, m *outbox.Message) error {
	signer, err := standardwebhooks.NewWebhook(signingSecret(sandbox, m.ChannelID, m.SecretVersion))
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(m.ID, now, []byte(m.Text))
	m.Headers = map[string]string{
		"content-type":                          "application/json",
		standardwebhooks.HeaderWebhookID:        m.ID,
		standardwebhooks.HeaderWebhookTimestamp: strconv.FormatInt(now.Unix(), 10),
		standardwebhooks.HeaderWebhookSignature: signature,
	}
	return err
}
