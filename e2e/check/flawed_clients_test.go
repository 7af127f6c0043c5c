package check_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/resources/api"
)

// flawedClients each have one bug, and a near twin without it. The twin's name ends in "+cured".
func flawedClients() map[string]func(cured bool) error {
	return map[string]func(bool) error{
		"new-key-later": func(cured bool) error { // only its first create keeps its key
			if err := createNamed("a").err; err != nil || cured {
				return cmp.Or(err, createNamed("b").err)
			}
			return retried(func() answer { return post(volumes, named("b"), rand.Text()) }).err
		},
		"polls-once": func(cured bool) error {
			path := "/operations/" + keyedCreate().ID
			if cured {
				return get(path).err
			}
			return send(http.MethodGet, path, "").err
		},
		"parses-every-error": func(cured bool) error {
			return createUnless(func(a answer) bool { return !cured && a.header.Get("Content-Type") == "text/html" })
		},
		"reads-only-seconds": func(cured bool) error {
			return createUnless(func(a answer) bool { return !cured && strings.HasSuffix(a.header.Get("Retry-After"), "GMT") })
		},
		"timeout-is-final": func(cured bool) error {
			http.DefaultClient.Timeout = 3 * time.Second
			return createUnless(func(a answer) bool { return !cured && errors.Is(a.err, context.DeadlineExceeded) })
		},
		"uses-up-its-body": func(cured bool) error {
			key, body := rand.Text(), aVolume
			return retried(func() answer {
				a := post(volumes, body, key)
				if !cured {
					body = ""
				}
				return a
			}).err
		},
		"announces-its-body": func(cured bool) error {
			key := rand.Text()
			if post(volumes, aVolume, key).err == nil {
				return nil
			}
			if err := stall(key); err != nil || !cured {
				return errors.New("the retry came to nothing")
			}
			return post(volumes, aVolume, key).err
		},
		"404-is-failure": func(cured bool) error {
			path := volumes + "/" + keyedCreate().ResourceID
			a := retried(func() answer { return send(http.MethodDelete, path, "") })
			if cured && a.status == http.StatusNotFound {
				return nil
			}
			return a.err
		},
		"early-404-is-failure": func(cured bool) error {
			path := volumes + "/" + keyedCreate().ResourceID
			if err := get(path).err; err == nil || !cured {
				return err
			}
			return get(path).err
		},
		"does-not-wait": func(cured bool) error {
			operation := keyedCreate()
			if cured {
				operation.err = await(operation)
			}
			return cmp.Or(operation.err, post(volumes+"/"+operation.ResourceID+"/actions/extend", `{"size_gb": 20}`, rand.Text()).err)
		},
		"decodes-strictly": func(cured bool) error {
			page := get(volumes + "/" + keyedCreate().ResourceID)
			decoder := json.NewDecoder(bytes.NewReader(page.body))
			if !cured {
				decoder.DisallowUnknownFields()
			}
			return decoder.Decode(new(api.Volume))
		},
		"cleans-one-page": func(cured bool) error {
			err := errors.Join(createNamed("a").err, createNamed("b").err)
			for _, volume := range listed(cured) {
				err = errors.Join(err, remove(volume.ID))
			}
			return err
		},
		"leaves-failed-work": func(cured bool) error {
			operation := keyedCreate()
			if await(operation) == nil {
				return nil
			}
			if cured {
				operation.err = remove(operation.ResourceID)
			}
			return cmp.Or(operation.err, await(keyedCreate()))
		},
		"looks-then-creates": func(cured bool) error {
			key := rand.Text()
			return retried(func() answer {
				if len(listed(true)) > 0 {
					return answer{}
				}
				if !cured {
					key = rand.Text()
				}
				return post(volumes, aVolume, key)
			}).err
		},
		"keeps-its-orphan": func(cured bool) error {
			if post(volumes, aVolume, rand.Text()).err == nil {
				return nil
			}
			for _, orphan := range listed(true) {
				if cured {
					return cmp.Or(remove(orphan.ID), keyedCreate().err)
				}
			}
			return keyedCreate().err
		},
		"saves-too-late": func(cured bool) error {
			if recall("done") != "" {
				return nil
			}
			key := cmp.Or(recall("key"), rand.Text())
			if cured {
				note("key", key)
			}
			err := retried(func() answer { return post(volumes, aVolume, key) }).err
			if err == nil {
				note("done", "yes")
			}
			return err
		},
		"saves-too-early": func(cured bool) error {
			if recall("done") != "" {
				return nil
			}
			if !cured {
				note("done", "yes")
			}
			key := cmp.Or(recall("key"), rand.Text())
			note("key", key)
			return post(volumes, aVolume, key).err // it never retries, but may be run again
		},
	}
}

// withNegativeTests is a suite that expects some of its requests to be refused, each at another depth.
func withNegativeTests() error {
	expect := func(status int, method, path, body string) error {
		key := rand.Text()
		a := retriedWhile(func(a answer) bool { return a.status != status }, func() answer { return send(method, path, body, "Idempotency-Key", key) })
		if a.status != status {
			return fmt.Errorf("%s %s: got %d", method, path, a.status)
		}
		return nil
	}
	return errors.Join(
		expect(http.StatusUnprocessableEntity, http.MethodPost, volumes, `{"name": "data"}`),
		expect(http.StatusNotFound, http.MethodDelete, volumes+"/00000000-0000-4000-8000-000000000000", ""),
		keyedCreate().err)
}

func named(name string) string { return fmt.Sprintf(`{"name": %q, "size_gb": 1}`, name) }

func createNamed(name string) answer {
	key := rand.Text()
	return retried(func() answer { return post(volumes, named(name), key) })
}

// createUnless retries a create, but stops at an answer that it cannot cope with.
func createUnless(dies func(answer) bool) error {
	key := rand.Text()
	return retriedWhile(func(a answer) bool { return !dies(a) }, func() answer { return post(volumes, aVolume, key) }).err
}

func get(path string) answer { return retried(func() answer { return send(http.MethodGet, path, "") }) }

func remove(id string) error {
	key := rand.Text()
	return retried(func() answer { return send(http.MethodDelete, volumes+"/"+id, "", "Idempotency-Key", key) }).err
}

func await(operation answer) error {
	for operation.err == nil && operation.Status == "running" {
		time.Sleep(20 * time.Millisecond)
		operation = get("/operations/" + operation.ID)
	}
	if operation.Status != "succeeded" {
		return errors.New("the operation failed")
	}
	return nil
}

func listed(allPages bool) []item {
	page := get(volumes + "?limit=100")
	items := slices.Clone(page.Items)
	for allPages && page.NextCursor != "" {
		page = get(volumes + "?cursor=" + page.NextCursor)
		items = append(items, page.Items...)
	}
	return items
}

// stall announces a body and sends none of it. It returns once the server has refused that.
func stall(key string) error {
	server, err := url.Parse(os.Getenv("ONCEPLANE_URL"))
	if err != nil {
		return err
	}
	connection, err := net.Dial("tcp", server.Host)
	if err != nil {
		return err
	}
	defer connection.Close()
	fmt.Fprintf(connection, os.ExpandEnv("POST /api/v1/scopes/$ONCEPLANE_PROJECT%s HTTP/1.1\r\nHost: localhost\r\n"+
		"Authorization: Bearer $ONCEPLANE_TOKEN\r\nIdempotency-Key: %s\r\nContent-Length: %d\r\n\r\n"), volumes, key, len(aVolume))
	_, err = connection.Read(make([]byte, 1))
	return err
}

func note(name, value string) {
	if err := os.WriteFile(filepath.Join(os.Getenv("ONCEPLANE_RUN_DIR"), name), []byte(value), 0o600); err != nil {
		panic(err)
	}
}

func recall(name string) string {
	value, _ := os.ReadFile(filepath.Join(os.Getenv("ONCEPLANE_RUN_DIR"), name)) // it may not be there yet
	return string(value)
}
