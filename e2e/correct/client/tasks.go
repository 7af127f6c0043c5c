package main

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

// tasks are what the client can be asked to do. Each gets a name for its resources that no other task has.
func (c *client) tasks() map[string]func(name string) error {
	return map[string]func(string) error{
		"twins": c.twins, "workers": c.workers, "editors": c.editors, "pages": c.pages,
		"temporary": c.temporary, "extend": c.extend, "tags": c.tags, "rotate": c.rotate,
		"not-found": c.notFound, "invalid": c.invalid, "stale-tag": c.staleTag, "taken-name": c.takenName,
	}
}

func volume(name string) desired {
	return desired{collection: "/volume/volumes", name: name, fields: `, "size_gb": 10`}
}

func keyPair(name string) desired {
	return desired{collection: "/compute/key-pairs", name: name, fields: `, "public_key": "ssh-ed25519 AAAA"`}
}

// twins makes two identical volumes on purpose.
func (c *client) twins(name string) error {
	for w := volume(name); w.twin < 2; w.twin++ {
		if _, err := c.create(w); err != nil {
			return err
		}
	}
	return nil
}

// workers makes three networks at once. They are twins too, if the client never needs a name to find its own.
func (c *client) workers(name string) error {
	return atOnce(3, func(i int) error {
		w := desired{collection: "/network/networks", name: fmt.Sprint(name, "-", i)}
		if c.memory != "names" && c.doubt == "resend" {
			w.name = name
			w.twin = i
		}
		_, err := c.create(w)
		return err
	})
}

// editors has two workers update one volume at once, so that either may get 412.
func (c *client) editors(name string) error {
	path, err := c.create(volume(name))
	if err != nil {
		return err
	}
	return atOnce(2, func(i int) error { return c.sign(path, fmt.Sprint("editor-", i)) })
}

func atOnce(n int, work func(i int) error) error {
	var group errgroup.Group
	for i := range n {
		group.Go(func() error { return work(i) })
	}
	return group.Wait()
}

// pages makes two key pairs, and finds the second in their list.
func (c *client) pages(name string) error {
	for _, suffix := range []string{"-first", "-second"} {
		if _, err := c.create(keyPair(name + suffix)); err != nil {
			return err
		}
	}
	all, err := c.list("/compute/key-pairs", "")
	if err == nil && !slices.ContainsFunc(all, func(d document) bool { return d.Name == name+"-second" }) {
		return fmt.Errorf("%s-second is not in the list", name)
	}
	return err
}

// temporary makes a volume and a key pair and deletes them: one with an operation, and one at once.
func (c *client) temporary(name string) error {
	for _, w := range []desired{volume(name + "-volume"), keyPair(name + "-key")} {
		path, err := c.create(w)
		if err != nil {
			return err
		}
		if err := c.remove(path); err != nil {
			return err
		}
	}
	return nil
}

// extend runs an action on a volume, unless the volume shows that it has run.
func (c *client) extend(name string) error {
	path, err := c.create(volume(name))
	if err != nil {
		return err
	}
	extended := func(now document) bool { return now.SizeGB == 20 }
	_, err = c.once("extend "+name, func(key string) (string, error) {
		if now, err := c.call(get(path)); err != nil || extended(now) {
			return "", err
		}
		op, err := c.call(request{
			method: http.MethodPost, path: path + "/actions/extend", body: `{"size_gb": 20}`, key: key,
		})
		if err != nil {
			return "", err
		}
		return "", c.await(op, path, extended)
	})
	return err
}

// tags sets a volume's tags in every run, as that is safe to repeat.
func (c *client) tags(name string) error {
	path, err := c.create(volume(name))
	if err == nil {
		_, err = c.call(request{method: http.MethodPut, path: path + "/tags", body: `{"tags": {"env": "test"}}`})
	}
	return err
}

// rotate makes a call that no key protects. It notes the version first, and rotates only while that has not moved.
func (c *client) rotate(name string) error {
	const path = "/storage/temp-url-key"
	before, err := c.once("version "+name, func(string) (string, error) {
		now, err := c.call(get(path))
		return strconv.Itoa(now.Version), err
	})
	if err != nil {
		return err
	}
	return c.retry(func() error {
		now, err := c.send(get(path))
		if err == nil && strconv.Itoa(now.Version) == before {
			_, err = c.send(request{method: http.MethodPost, path: path + "/actions/rotate", patient: true})
		}
		return err
	})
}

// expect is a negative test: the server must refuse the request with that status.
func (c *client) expect(status int, r request) error {
	_, err := c.call(r)
	switch {
	case hasStatus(err, status):
		return nil
	case err == nil:
		return fmt.Errorf("%s %s succeeded, where %d was expected", r.method, r.path, status)
	}
	return err
}

func (c *client) notFound(string) error {
	path := "/volume/volumes/" + uuid.NewString()
	if err := c.expect(http.StatusNotFound, get(path)); err != nil {
		return err
	}
	return c.expect(http.StatusNotFound, request{method: http.MethodDelete, path: path, key: uuid.NewString()})
}

func (c *client) invalid(name string) error {
	w := volume(name)
	w.fields = `, "size_gb": -1`
	return c.expect(http.StatusUnprocessableEntity, w.post(uuid.NewString()))
}

// staleTag updates a volume, and then tries another update with the tag that the volume had before.
func (c *client) staleTag(name string) error {
	path, err := c.create(volume(name))
	if err != nil {
		return err
	}
	before, err := c.call(get(path))
	if err != nil {
		return err
	}
	if err := c.sign(path, fmt.Sprint("after-version-", before.Version)); err != nil {
		return err
	}
	late := request{method: http.MethodPatch, path: path, body: `{"description": "too late"}`, ifMatch: before.etag}
	return c.expect(http.StatusPreconditionFailed, late)
}

// takenName makes a bucket, and then sends the same request under a new key.
func (c *client) takenName(name string) error {
	bucket := desired{collection: "/storage/buckets", name: name}
	if _, err := c.create(bucket); err != nil {
		return err
	}
	return c.expect(http.StatusConflict, bucket.post(uuid.NewString()))
}
