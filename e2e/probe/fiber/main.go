// Command fiber is a shop behind Fiber's idempotency middleware, with its default settings. It prints its URL.
package main

import (
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/idempotency"
)

type item struct {
	ID    string `json:"id"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

func main() {
	var mu sync.Mutex
	lists := map[string][]item{}

	app := fiber.New()
	app.Use(idempotency.New())
	app.Post("/:collection", func(c fiber.Ctx) error {
		// Fiber reuses the memory of a request's strings.
		collection, made := strings.Clone(c.Params("collection")), item{ID: rand.Text(), Owner: strings.Clone(c.Get("X-User"))}
		if err := c.Bind().JSON(&made); err != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond) // the database
		mu.Lock()
		defer mu.Unlock()
		lists[collection] = append(lists[collection], made)
		return c.Status(fiber.StatusCreated).JSON(made)
	})
	app.Get("/:collection", func(c fiber.Ctx) error {
		mu.Lock()
		defer mu.Unlock()
		return c.JSON(lists[c.Params("collection")])
	})

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true}))
}
