package main

import (
	"crypto/rand"
	"errors"
	"log"
	"net/http"
)

// A provisioner takes steps, each of which has its effect once however many runs it takes.
// A step that fails ends the process.
type provisioner struct {
	api   api
	state *state
	bug   bug
}

// step does some work, unless an earlier run has done it, and saves how far it came.
func (p provisioner) step(name string, work func(*progress) error) *progress {
	s := p.state.of(name)
	if s.Done {
		return s
	}
	err := work(s)
	s.Done = err == nil || p.bug == failureSavedAsDone
	if s.Done || p.bug != savedAfterWait {
		p.save()
	}
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
	return s
}

func (p provisioner) save() {
	if p.bug == savedAtEnd {
		return
	}
	if err := p.state.save(); err != nil {
		log.Fatal(err)
	}
}

// write sends a request under the step's key, and waits for its operation if it starts one.
func (p provisioner) write(s *progress, r *request) error {
	if s.Key == "" || s.Failed { // the old key would only bring back the failed operation
		*s = progress{Key: rand.Text()}
		if p.bug != savedAfterWait {
			p.save()
		}
	}
	r.key = s.Key
	if p.bug == keyLeftOut && r.path == keyPairs || p.bug == goneIsFailure && r.method == http.MethodDelete {
		r.key = ""
	}
	resp, err := p.api.call(r)
	if resp.status != http.StatusAccepted {
		made, err := decode[resource](resp, err)
		s.ID = made.ID
		return err
	}
	op, err := decode[operation](resp, err)
	if err != nil {
		return err
	}
	s.ID = op.ResourceID
	if p.bug == volumeNotAwaited && r.path == volumes {
		return nil
	}
	err = p.api.await(op.ID)
	s.Failed = errors.Is(err, errOperationFailed)
	return err
}

// create makes a resource, and returns it as it is now.
func (p provisioner) create(collection string, body spec) resource {
	return p.createBy(collection, collection, body)
}

// createBy is create for a request that goes to another path than the collection's.
func (p provisioner) createBy(path, collection string, body spec) resource {
	s := p.createStep(path, collection, body)
	read := p.api.call
	if p.bug == readErrorIsGone {
		read = p.api.send
	}
	made, err := decode[resource](read(get(collection + "/" + s.ID)))
	if hasStatus(err, http.StatusNotFound) || err != nil && p.bug == readErrorIsGone {
		*s = progress{}
		p.save()
		log.Fatalf("%s is gone; the next run will make it again", body.Name)
	}
	if err != nil {
		log.Fatalf("reading %s: %v", body.Name, err)
	}
	return made
}

// createStep makes a resource. It first deletes what a failed operation of an earlier run has left.
func (p provisioner) createStep(path, collection string, body spec) *progress {
	return p.step("create "+collection+"/"+body.Name, func(s *progress) error {
		if s.Failed {
			p.remove(collection + "/" + s.ID)
		}
		return p.write(s, &request{method: http.MethodPost, path: path, body: &body})
	})
}

// withTemporary makes a resource, gives its path to use, and deletes it.
func (p provisioner) withTemporary(collection string, body spec, use func(path string)) {
	path := collection + "/" + p.createStep(collection, collection, body).ID
	use(path)
	p.remove(path)
}

func (p provisioner) remove(path string) {
	p.step("delete "+path, func(s *progress) error {
		r := &request{method: http.MethodDelete, path: path}
		if p.bug == deleteErrorIgnored {
			if _, err := p.api.send(r); err != nil {
				log.Printf("could not delete %s: %v", path, err)
			}
			return nil
		}
		err := p.write(s, r)
		if hasStatus(err, http.StatusNotFound) && p.bug != goneIsFailure {
			return nil
		}
		return err
	})
}

// act runs an action, such as attaching a volume.
func (p provisioner) act(path string, body spec) {
	p.step(path, func(s *progress) error {
		return p.write(s, &request{method: http.MethodPost, path: path, body: &body})
	})
}

// tag replaces a resource's tags, which is safe to repeat.
func (p provisioner) tag(path string, tags map[string]string) {
	p.step("tag "+path, func(*progress) error {
		_, err := p.api.call(&request{method: http.MethodPut, path: path + "/tags", body: &spec{Tags: tags}})
		return err
	})
}

// describe is a conditional update. Each attempt starts with a read, which gives the current ETag and shows
// whether an earlier attempt worked.
func (p provisioner) describe(path, description string) {
	p.step("describe "+path, func(*progress) error {
		update := &request{method: http.MethodPatch, path: path, body: &spec{Description: description}}
		return retry(func() error {
			if update.ifMatch == "" || p.bug != etagCached {
				resp, err := p.api.send(get(path))
				if now, err := decode[resource](resp, err); err != nil || now.Description == description {
					return err
				}
				update.ifMatch = resp.etag
			}
			_, err := p.api.send(update)
			if hasStatus(err, http.StatusPreconditionFailed) {
				return &failure{message: err.Error(), retryable: true}
			}
			return err
		})
	})
}

// notify sends a channel's test message. No key protects that call, so the step saves the channel's count of
// messages first, and sends only while the count has not moved.
func (p provisioner) notify(channel string) {
	p.step("notify "+channel, func(s *progress) error {
		send := &request{method: http.MethodPost, path: channel + "/actions/send-test"}
		attempt := p.api.send
		if p.bug == sendRetried {
			attempt = p.api.call
		}
		return retry(func() error {
			now, err := decode[resource](p.api.send(get(channel)))
			if err != nil {
				return err
			}
			if s.Sent == nil {
				s.Sent = &now.MessagesSent
				p.save()
			}
			if now.MessagesSent == *s.Sent {
				_, err = attempt(send)
			}
			return err
		})
	})
}

// find returns the id of the resource that has a name, in a collection that the provisioner does not own.
func (p provisioner) find(collection, name string) string {
	all, err := p.api.list(collection)
	if err != nil {
		log.Fatalf("listing %s: %v", collection, err)
	}
	for _, item := range all {
		if item.Name == name {
			return item.ID
		}
	}
	log.Fatalf("%s has nothing named %s", collection, name)
	return ""
}
