package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// trafficCases are the heavy cases of many large requests.
func (*options) trafficCases(upstreamFlag string) []heavyCase {
	proxied := []string{upstreamFlag}
	return []heavyCase{
		{name: "%d proxied forms of 900 KB, each with a `ClientToken`", size: 1000, flags: proxied,
			load: postForms("Action=CreateVpc&ClientToken=")},
		{name: "%d proxied forms of 900 KB, each with a new `Action`", size: 1000, flags: proxied,
			load: postForms("Action=Create")},
		{name: "%d uploads to the proxy that pause after 1 MB", size: 1400, flags: proxied,
			load: func(s *heavyServer, size int) { pauseUploads(s, strings.TrimPrefix(s.apiURL(), "http://"), size) }},
		{name: "%d uploads to the cloud API that pause after 1 MB", size: 1400,
			load: func(s *heavyServer, size int) { pauseUploads(s, s.addr, size) }},
		{name: "%d exports of a sandbox of 54 MB at once", size: 10, prepare: fillSandbox, load: exportAtOnce},
		{name: "%d imports of that sandbox at once", size: 10, prepare: fillSandbox, load: importAtOnce},
	}
}

// postForms ends the start of each form with a new word.
func postForms(start string) func(*heavyServer, int) {
	return func(s *heavyServer, count int) {
		padding := "&Data=" + strings.Repeat("a", 900_000)
		api := s.userAPI()
		for range count {
			api.send(http.MethodPost, "/", "application/x-www-form-urlencoded", start+rand.Text()+padding)
		}
		s.err = cmp.Or(s.err, api.err)
	}
}

// pauseUploads sends all but the end of each body, and then a small write that must not wait for them.
func pauseUploads(s *heavyServer, addr string, count int) {
	const head = "POST %s/volume/volumes HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %d\r\n\r\n"
	request := []byte(fmt.Sprintf(head, s.scope(), 1<<20) + strings.Repeat("a", 1_000_000))
	var sending sync.WaitGroup
	for range count {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			s.err = err
			return
		}
		defer conn.Close()
		sending.Go(func() {
			_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
			_, _ = conn.Write(request) // the server may refuse it, or leave it waiting
		})
	}
	sending.Wait()
	time.Sleep(2 * time.Second) // for the server to read what the system has buffered
	s.create("/volume/volumes", volume)
}

func fillSandbox(s *heavyServer) {
	const instance = `{"name": "large", "flavor_id": "small", "image_id": "debian-12", "user_data": %q}`
	for range 810 {
		s.create("/compute/instances", fmt.Sprintf(instance, strings.Repeat("a", 65535)))
	}
}

func (s *heavyServer) statePath() string { return "/_onceplane/sandboxes/" + s.ID + "/state" }

// exportAtOnce fails if an export is refused or cut short.
func exportAtOnce(s *heavyServer, count int) {
	atOnce(s, count, func() error {
		_, err := s.try(http.MethodGet, s.statePath(), "", "")
		return err
	})
}

// importAtOnce lets an import be refused by the limit, since on a slow machine the last ones wait too long.
func importAtOnce(s *heavyServer, count int) {
	state := string(s.send(http.MethodGet, s.statePath(), "", ""))
	atOnce(s, count, func() error {
		_, err := s.try(http.MethodPut, s.statePath(), "application/json", state)
		if err != nil && strings.Contains(err.Error(), "MiB in flight") {
			return nil
		}
		return err
	})
}

func atOnce(s *heavyServer, count int, request func() error) {
	var all errgroup.Group
	for range count {
		all.Go(request)
	}
	s.err = cmp.Or(s.err, all.Wait())
}
