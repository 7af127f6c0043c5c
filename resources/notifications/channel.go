// Package notifications is channels, and the mail and webhooks that they put in the outbox. It may import
// core and outbox.
package notifications

import (
	"net/url"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition { return []core.Definition{Channels} }

// Channels are places to send to. Their secrets are derived, so no document holds one.
var Channels = &core.Kind[api.Channel]{Type: "channel", Quota: "channels", Check: checkTarget}

// CreateChannel makes a channel, and shows its first secret.
func CreateChannel(tx *core.Tx, in *api.ChannelCreate) (*api.ChannelWithSecret, error) {
	c, err := Channels.Add(tx,
		&api.Channel{Resource: api.Resource{Name: in.Name}, Type: in.Type, Target: in.Target, SecretVersion: 1})
	if err != nil {
		return nil, err
	}
	return withSecret(tx, c), nil
}

// RotateSecret gives a channel its next secret.
func RotateSecret(tx *core.Tx, id string) (*api.ChannelWithSecret, error) {
	c, err := Channels.Update(tx, id, func(c *api.Channel) error {
		c.SecretVersion++
		return nil
	})
	if err != nil {
		return nil, err
	}
	tx.Record(core.Rotated, Channels.Type, id)
	return withSecret(tx, c), nil
}

func withSecret(tx *core.Tx, c *api.Channel) *api.ChannelWithSecret {
	return &api.ChannelWithSecret{Channel: *c, SigningSecret: signingSecret(tx.Sandbox, c.ID, c.SecretVersion)}
}

func checkTarget(_ *core.Tx, c *api.Channel) error {
	if c.Type == api.ChannelTypeEmail {
		return outbox.CheckAddress("target", c.Target)
	}
	target, err := url.Parse(c.Target)
	switch {
	case err != nil || defaultPorts[target.Scheme] == "" || target.Hostname() == "":
		return refusal.Invalidf("target", "must be an http or https URL, such as http://127.0.0.1:9000/hooks")
	case target.User != nil:
		return refusal.Invalidf("target", "cannot hold a user name or password, which every reader of the channel would see")
	}
	return nil
}
