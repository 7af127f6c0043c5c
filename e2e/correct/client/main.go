// Client is a correct client of the cloud API, whatever its flags. The flags choose its habits, and the
// arguments name its tasks:
//
//	onceplane check --thorough --jobs 32 -- ./client -memory=file -poll=resource twins taken-name
package main

import (
	"flag"
	"fmt"
	"log"
	"sync"
)

// A client does tasks in one of the ways that real software does them.
type client struct {
	memory, doubt, poll string
	retries, tryAgain   bool
	keys                string
	pageSize            int

	mu    sync.Mutex // guards steps and their file
	steps map[string]step
}

func main() {
	log.SetFlags(0)
	c := &client{}
	flag.StringVar(&c.memory, "memory", "none",
		"how it resumes: none; file, which saves keys and results; or names, which looks for a resource before making it")
	flag.StringVar(&c.doubt, "doubt", "resend",
		"what follows a create with an unknown outcome: resend it; adopt the resource; or replace the resource")
	flag.StringVar(&c.poll, "poll", "operation", "what it polls: the operation, or the resource")
	flag.StringVar(&c.keys, "keys", "taken", "which writes get a key: all; those where it is taken; or only posts")
	flag.BoolVar(&c.retries, "retries", true, "retry a request, and do not just report its failure")
	flag.BoolVar(&c.tryAgain, "try-again", false, "start a failed operation again, and do not just report its failure")
	flag.IntVar(&c.pageSize, "page-size", 100, "the limit that it asks of a list")
	flag.Parse()

	if err := c.load(); err != nil {
		log.Fatal(err)
	}
	for i, name := range flag.Args() {
		task, ok := c.tasks()[name]
		if !ok {
			log.Fatalf("there is no task named %s", name)
		}
		if err := task(fmt.Sprintf("%s-%d", name, i)); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}
