package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A desired resource is one that the client wants.
type desired struct {
	collection, name string
	fields           string // the body's other members, each with a comma in front
	twin             int    // how many of the same name come before it
}

func (w desired) post(key string) request {
	return request{
		method: http.MethodPost, path: w.collection, body: fmt.Sprintf(`{"name": %q%s}`, w.name, w.fields), key: key,
	}
}

// create makes a resource, waits for it, and returns its path. It deletes one that ends in error.
func (c *client) create(w desired) (string, error) {
	return c.once(fmt.Sprint("create ", w.name, " ", w.twin), func(key string) (string, error) {
		made, err := c.start(w, key)
		if err != nil {
			return "", err
		}
		path := w.collection + "/" + cmp.Or(made.ResourceID, made.ID)
		err = c.await(made, path, func(now document) bool { return now.Status != "error" && now.Status != "gone" })
		if errors.Is(err, errFailed) {
			err = cmp.Or(c.remove(path), err)
		}
		return path, err
	})
}

// start returns the operation that makes a resource, or the resource if it exists.
func (c *client) start(w desired, key string) (made document, err error) {
	attempts := 0
	err = c.retry(func() error {
		attempts++
		if attempts == 1 && c.memory == "names" || attempts > 1 && c.doubt != "resend" {
			found, err := c.list(w.collection, w.name)
			if err != nil {
				return err
			}
			if len(found) > w.twin {
				made = found[w.twin]
				if attempts > 1 && c.doubt == "replace" {
					return cmp.Or(c.remove(w.collection+"/"+made.ID), errReplaced)
				}
				return nil
			}
		}
		// Finding nothing does not prove that an earlier attempt is over, so the key stays the same.
		made, err = c.send(w.post(key))
		return err
	})
	return made, err
}

// remove deletes a resource. One that is gone already is as good as deleted.
func (c *client) remove(path string) error {
	_, err := c.once("delete "+path, func(key string) (string, error) {
		op, err := c.call(request{method: http.MethodDelete, path: path, key: key})
		if hasStatus(err, http.StatusNotFound) {
			return "", nil
		}
		if err != nil || op.ResourceID == "" {
			return "", err
		}
		return "", c.await(op, path, func(now document) bool { return now.Status == "gone" })
	})
	if errors.Is(err, errFailed) {
		return fmt.Errorf("%s could not be deleted", path) // not errFailed, which says that nothing is left
	}
	return err
}

// await polls until the work on a resource has ended. Started is its operation, or else the resource itself.
// A client that polls the resource learns from succeeded how the work went.
func (c *client) await(started document, path string, succeeded func(document) bool) error {
	busy := func(now document) bool {
		return slices.Contains([]string{"creating", "extending", "deleting"}, now.Status)
	}
	if c.poll == "operation" && started.ResourceID != "" {
		path = "/operations/" + started.ID
		busy = func(op document) bool { return op.Status == "running" }
		succeeded = func(op document) bool { return op.Status == "succeeded" }
	}
	for ; ; time.Sleep(250 * time.Millisecond) {
		now, err := c.call(get(path))
		if hasStatus(err, http.StatusNotFound) && !strings.HasPrefix(path, "/operations/") {
			now = document{Status: "gone"}
			err = nil
		}
		switch {
		case err != nil:
			return err
		case busy(now):
		case succeeded(now):
			return nil
		default:
			return errFailed
		}
	}
}

// list reads every page of a collection. An empty name lists all of it.
func (c *client) list(collection, name string) ([]document, error) {
	query := url.Values{"limit": {strconv.Itoa(c.pageSize)}}
	if name != "" {
		query.Set("name", name)
	}
	var all []document
	for {
		page, err := c.call(get(collection + "?" + query.Encode()))
		all = append(all, page.Items...)
		if err != nil || page.NextCursor == "" {
			return all, err
		}
		query.Set("cursor", page.NextCursor)
	}
}

// sign adds a word to a volume's description, unless it is there. It starts again if someone else wrote first.
func (c *client) sign(path, word string) error {
	for {
		err := c.retry(func() error {
			now, err := c.send(get(path))
			if err != nil || slices.Contains(strings.Fields(now.Description), word) {
				return err
			}
			body := fmt.Sprintf(`{"description": %q}`, now.Description+" "+word)
			_, err = c.send(request{method: http.MethodPatch, path: path, body: body, ifMatch: now.etag})
			return err
		})
		if !hasStatus(err, http.StatusPreconditionFailed) {
			return err
		}
	}
}
