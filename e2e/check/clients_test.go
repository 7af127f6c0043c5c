package check_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	volumes = "/volume/volumes"
	aVolume = `{"name": "data", "size_gb": 10}`
	tempKey = "/storage/temp-url-key"
)

// clients are small programs, each with one habit. An error makes one exit 1.
func clients() map[string]func() error {
	all := map[string]func() error{
		"careful":        func() error { return keyedCreate().err },
		"never-retries":  func() error { return post(volumes, aVolume, rand.Text()).err },
		"ignores-errors": func() error { post(volumes, aVolume, rand.Text()); return nil },
		"only-reads":     func() error { return send(http.MethodGet, volumes, "").err },
		"sends-no-key":   func() error { return post(volumes, aVolume, "").err },
		"is-refused":     func() error { post(volumes, `{"name": "data"}`, rand.Text()); return nil },
		"new-key":        func() error { return retried(func() answer { return post(volumes, aVolume, rand.Text()) }).err },
		"twins":          func() error { return errors.Join(keyedCreate().err, keyedCreate().err) },
		"twins-no-retry": func() error {
			return errors.Join(post(volumes, aVolume, rand.Text()).err, post(volumes, aVolume, rand.Text()).err)
		},
		"twins-new-key": func() error {
			create := func() answer { return post(volumes, aVolume, rand.Text()) }
			return errors.Join(retried(create).err, retried(create).err)
		},
		"new-name": func() error {
			return retried(func() answer {
				return post(volumes, fmt.Sprintf(`{"name": %q, "size_gb": 1}`, rand.Text()), rand.Text())
			}).err
		},
		"reads-only-status": func() error {
			for _, body := range []string{aVolume, `{"name": "logs", "size_gb": 1}`} {
				if a := post(volumes, body, rand.Text()); a.status != http.StatusAccepted {
					return a.err
				}
			}
			return nil
		},
		"needs-location": func() error {
			if a := keyedCreate(); a.header.Get("Location") == "" {
				return cmp.Or(a.err, errors.New("the answer has no Location"))
			}
			return nil
		},
		"impatient": func() error {
			key := rand.Text()
			if post(volumes, aVolume, key).err == nil {
				return nil
			}
			return post(volumes, aVolume, key).err
		},
		"one-key-for-all": func() error {
			key := rand.Text()
			first := retried(func() answer { return post(volumes, aVolume, key) })
			post(volumes, `{"name": "logs", "size_gb": 1}`, key)
			return first.err
		},
		"stops-early": func() error {
			if post(volumes, aVolume, rand.Text()).err != nil {
				return nil
			}
			return rotate().err
		},
		"prints-its-key":  func() error { return fmt.Errorf("the key is %s now", rotate().Key) },
		"rotates-blindly": func() error { return retried(rotate).err },
		"rotates-after-a-read": func() error {
			return retried(func() answer { send(http.MethodGet, tempKey, ""); return rotate() }).err
		},
		"starts-over": func() error { return twoSteps(func(string) {}) },
		"undoes-and-starts-over": func() error {
			return twoSteps(func(id string) { send(http.MethodDelete, volumes+"/"+id, "", "Idempotency-Key", rand.Text()) })
		},
		"reports-failed-work": func() error { return await(keyedCreate()) },
		"forces-update": func() error {
			path := volumes + "/" + keyedCreate().ResourceID
			update := func(tag string) error { return send(http.MethodPatch, path, `{"name": "new"}`, "If-Match", tag).err }
			if update(send(http.MethodGet, path, "").header.Get("ETag")) == nil {
				return nil
			}
			return update("*")
		},
		"tags-and-deletes-without-keys": func() error {
			path := volumes + "/" + keyedCreate().ResourceID
			tags := retried(func() answer { return send(http.MethodPut, path+"/tags", `{"tags": {"a": "b"}}`) })
			retried(func() answer { return send(http.MethodDelete, path, "") })
			return tags.err
		},
		"remembers": func() error {
			if os.Mkdir(os.ExpandEnv(os.Getenv("STATE"))+"/done", 0o700) != nil {
				return nil
			}
			return keyedCreate().err
		},
		"hostile": func() error {
			fmt.Print("\x1b]0;title\a\x1b[2J\u009b31m\x00\xff\u202e]]> token ", os.Getenv("ONCEPLANE_TOKEN"), "\n")
			return post(volumes, aVolume, "\u202e"+rand.Text()).err
		},
		"retryablehttp-outside": func() error { return withRetryablehttp(nil) },
		"retryablehttp-inside": func() error {
			return withRetryablehttp(func(r *http.Request) error { r.Header.Set("Idempotency-Key", rand.Text()); return nil })
		},
		"deletes-once-and-tears-down": func() error {
			path := volumes + "/" + keyedCreate().ResourceID
			err := send(http.MethodDelete, path, "").err
			if err != nil {
				send(http.MethodDelete, path, "")
			}
			return err
		},
		"leaves-the-spec": func() error {
			send(http.MethodGet, volumes+"?limt=1", "")
			send(http.MethodGet, "/volume/"+os.Getenv("API_SECRET"), "")
			err := keyedCreate().err
			post(volumes, `{"name": "data"}`, rand.Text())
			return err
		},
		"negative-tests": withNegativeTests,
		"twelve-and-a-list": func() (err error) {
			for i := range 12 {
				err = errors.Join(err, createNamed(fmt.Sprint("volume-", i)).err)
			}
			return errors.Join(err, get("/storage/buckets").err)
		},
		"posts-to-address": func() error {
			response, err := http.Post(os.Getenv("ADDRESS"), "application/json", strings.NewReader(aVolume))
			if err != nil {
				return err
			}
			return errors.Join(response.Body.Close(), errors.New(response.Status))
		},
		"never-stops": func() error {
			padded := aVolume + strings.Repeat(" ", 8000)
			for range 100_000 {
				if err := post(volumes, padded, rand.Text()).err; err != nil {
					return err
				}
			}
			return nil
		},
	}
	for name, flawed := range flawedClients() {
		all[name], all[name+"+cured"] = func() error { return flawed(false) }, func() error { return flawed(true) }
	}
	return all
}

func withRetryablehttp(prepareRetry retryablehttp.PrepareRetry) error {
	c := retryablehttp.NewClient()
	c.RetryWaitMin, c.PrepareRetry = 20*time.Millisecond, prepareRetry
	return sendWith(c.StandardClient(), http.MethodPost, volumes, aVolume, "Idempotency-Key", rand.Text()).err
}

// twoSteps makes a volume and an instance, and goes back to the volume if the instance fails.
func twoSteps(undo func(volumeID string)) error {
	return retried(func() answer {
		volume := keyedCreate()
		instance := post("/compute/instances", `{"name": "web", "flavor_id": "small", "image_id": "debian-12"}`, rand.Text())
		if instance.err != nil {
			undo(volume.ResourceID)
		}
		return instance
	}).err
}

type answer struct {
	err    error // also for a status of 400 or more
	status int
	header http.Header
	body   []byte

	ID, Status, Key string
	ResourceID      string `json:"resource_id"`
	Items           []item
	NextCursor      string `json:"next_cursor"`
}

type item struct{ ID string }

func rotate() answer { return post(tempKey+"/actions/rotate", "", "") }

func keyedCreate() answer {
	key := rand.Text()
	return retried(func() answer { return post(volumes, aVolume, key) })
}

func retried(attempt func() answer) answer {
	return retriedWhile(func(a answer) bool { return a.status != http.StatusNotFound }, attempt)
}

// retriedWhile makes up to four attempts, for as long as they fail in a way that is worth another.
func retriedWhile(worthIt func(answer) bool, attempt func() answer) answer {
	a := attempt()
	for try := 1; try < 4 && a.err != nil && worthIt(a); try++ {
		seconds, _ := strconv.Atoi(a.header.Get("Retry-After"))
		date, _ := http.ParseTime(a.header.Get("Retry-After"))
		time.Sleep(max(15*time.Millisecond, time.Duration(seconds)*time.Second, time.Until(date)))
		a = attempt()
	}
	return a
}

func post(path, body, key string) answer {
	if key == "" {
		return send(http.MethodPost, path, body)
	}
	return send(http.MethodPost, path, body, "Idempotency-Key", key)
}

func send(method, path, body string, header ...string) answer {
	return sendWith(http.DefaultClient, method, path, body, header...)
}

func sendWith(c *http.Client, method, path, body string, header ...string) answer {
	request, err := http.NewRequest(method, os.ExpandEnv("$ONCEPLANE_URL/api/v1/scopes/$ONCEPLANE_PROJECT")+path, strings.NewReader(body))
	if err != nil {
		return answer{err: err}
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("ONCEPLANE_TOKEN"))
	request.Header.Set("Content-Type", "application/json")
	if len(header) == 2 {
		request.Header.Set(header[0], header[1])
	}
	response, err := c.Do(request)
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	a := answer{status: response.StatusCode, header: response.Header}
	a.body, err = io.ReadAll(response.Body)
	if a.err = err; a.status >= http.StatusBadRequest {
		a.err = errors.New(response.Status)
	} else if err == nil {
		a.err = json.Unmarshal(a.body, &a)
	}
	return a
}
