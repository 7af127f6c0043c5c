package torture

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/onceplane/onceplane/resources/api"
)

const volumes = "/volume/volumes"

// A client does one thing at a time, retries correctly, and remembers all that it is told.
type client struct {
	fleet *fleet
	name  string
	dice  *rand.Rand
	// shared are the ids of the volumes that everyone updates.
	shared []string

	writes    []*Write
	deletable []*Write
	accesses  []Access
}

func newClient(f *fleet, name string, seed uint64, number int) *client {
	return &client{fleet: f, name: name, dice: rand.New(rand.NewPCG(seed, uint64(number)))}
}

func (c *client) step(ctx context.Context) error {
	roll := c.dice.IntN(10)
	switch {
	case roll < 3:
		return c.update(ctx, c.shared[c.dice.IntN(len(c.shared))])
	case roll < 5 && len(c.deletable) > 0:
		return c.delete(ctx)
	case roll == 5 && len(c.writes) > 0:
		return c.repeat(ctx, c.writes[c.dice.IntN(len(c.writes))])
	}
	return c.create(ctx)
}

func (c *client) create(ctx context.Context) error {
	name := fmt.Sprint(c.name, "-", len(c.writes))
	w := &Write{Volume: name, request: request{
		method: http.MethodPost, path: volumes, key: "create-" + name, body: fmt.Sprintf(`{"name": %q, "size_gb": 1}`, name),
	}}
	c.deletable = append(c.deletable, w)
	return c.write(ctx, w)
}

func (c *client) delete(ctx context.Context) error {
	i := c.dice.IntN(len(c.deletable))
	created := c.deletable[i]
	c.deletable = slices.Delete(c.deletable, i, i+1)
	return c.write(ctx, &Write{Volume: created.Volume, Delete: true, request: request{
		method: http.MethodDelete, path: volumes + "/" + created.Answers[0].operation().ResourceID,
		key: "delete-" + created.Volume,
	}})
}

// write sends one request in five twice at once, as a client does that gave up waiting too soon.
func (c *client) write(ctx context.Context, w *Write) error {
	c.writes = append(c.writes, w)
	replies := make([]*reply, 1+oneIf(c.dice.IntN(5) == 0))
	var group errgroup.Group
	for i := range replies {
		group.Go(func() (err error) {
			replies[i], err = c.fleet.send(ctx, w.request)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	sawFirst := false
	for _, r := range replies {
		w.Answers = append(w.Answers, r.Answer)
		w.Retried = w.Retried || r.retried
		sawFirst = sawFirst || r.header.Get("Location") != "" // which a replay lacks
	}
	w.Recovered = w.Retried && !sawFirst
	return nil
}

func (c *client) repeat(ctx context.Context, w *Write) error {
	r, err := c.fleet.send(ctx, w.request)
	if err == nil {
		w.Answers = append(w.Answers, r.Answer)
	}
	return err
}

// update reads a volume, and sets its description if nobody else has meanwhile.
func (c *client) update(ctx context.Context, id string) error {
	seen, tag, err := c.access(ctx, Access{Volume: id}, request{method: http.MethodGet})
	if err != nil || seen.Version == 0 {
		return err
	}
	value := fmt.Sprint(c.name, "-", len(c.accesses))
	_, _, err = c.access(ctx, Access{Volume: id, Expect: seen.Version, Value: value},
		request{method: http.MethodPatch, ifMatch: tag, body: fmt.Sprintf(`{"description": %q}`, value)})
	return err
}

func (c *client) access(ctx context.Context, a Access, q request) (_ State, tag string, _ error) {
	q.path = volumes + "/" + a.Volume
	a.Call = c.fleet.now()
	r, err := c.fleet.send(ctx, q)
	if err != nil {
		return State{}, "", err
	}
	a.Return = c.fleet.now()
	a.Status = r.Status
	a.Retried = r.retried
	if r.Status == http.StatusOK {
		if err := json.Unmarshal([]byte(r.Body), &a.Seen); err != nil {
			return State{}, "", err
		}
	}
	c.accesses = append(c.accesses, a)
	return a.Seen, r.header.Get("ETag"), nil
}

// createShared returns once the volumes are ready, so that only updates change their versions.
func (c *client) createShared(ctx context.Context) error {
	for i := range sharedVolumes {
		if err := c.create(ctx); err != nil {
			return err
		}
		c.shared = append(c.shared, c.writes[i].Answers[0].operation().ResourceID)
	}
	if err := pause(ctx, 2*operationDelay); err != nil {
		return err
	}
	return c.readShared(ctx)
}

func (c *client) readShared(ctx context.Context) error {
	for _, id := range c.shared {
		if _, _, err := c.access(ctx, Access{Volume: id}, request{method: http.MethodGet}); err != nil {
			return err
		}
	}
	return nil
}

// gather reads what is left once every operation is due. Only then does it repeat every keyed write, as a
// repeat would bring back one that was lost.
func (c *client) gather(ctx context.Context, others []*client) (_ *Evidence, err error) {
	if err := pause(ctx, 2*operationDelay); err != nil {
		return nil, err
	}
	e := &Evidence{}
	if e.Volumes, err = list[api.Volume](ctx, c.fleet, volumes); err != nil {
		return nil, err
	}
	if e.Operations, err = list[api.Operation](ctx, c.fleet, "/operations"); err != nil {
		return nil, err
	}
	if err := c.readShared(ctx); err != nil {
		return nil, err
	}
	for _, each := range append([]*client{c}, others...) {
		e.Writes = append(e.Writes, each.writes...)
		e.Accesses = append(e.Accesses, each.accesses...)
	}
	for _, w := range e.Writes {
		if err := c.repeat(ctx, w); err != nil {
			return nil, err
		}
	}
	return e, nil
}
