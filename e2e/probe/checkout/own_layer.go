package main

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net/http"
	"sync"
)

// An ownLayer is a key layer that is written by hand. It is correct, but for its flaw.
type ownLayer struct {
	flaw string
	// The maps are by the hash of the account and the key.
	running, outgoingKeys, responses sync.Map
}

func newOwnLayer(flaw string) http.Handler { return &ownLayer{flaw: flaw} }

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func (l *ownLayer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	key := hash(accountOf(r) + " " + r.Header.Get("Idempotency-Key"))
	if _, isDone := l.stored(key); l.flaw == "charges before it claims" && !isDone {
		_ = charge(r.Context(), "")
	}
	if _, isRunning := l.running.LoadOrStore(key, true); isRunning {
		http.Error(w, "that key is still in use", http.StatusConflict)
		return
	}
	status, response := l.runOnce(r, key, string(body))
	if status != http.StatusBadGateway || l.flaw != "keeps the key after an error" {
		l.running.Delete(key)
	}
	w.WriteHeader(status)
	fmt.Fprint(w, response)
}

func (l *ownLayer) runOnce(r *http.Request, key, body string) (status int, response string) {
	if earlier, found := load("body-" + key); found && earlier != body {
		return http.StatusUnprocessableEntity, "that key belongs to another request"
	}
	save("body-"+key, body)
	if _, failed := load("error-" + key); failed {
		return http.StatusBadGateway, "try again"
	}
	response, found := l.stored(key)
	if found && l.flaw == "mails on a replay" {
		_ = mail(r.Context())
	}
	if found {
		return http.StatusCreated, response
	}

	response, err := l.work(r, key)
	if err != nil {
		l.noteFailure(key)
		return http.StatusBadGateway, "try again"
	}
	l.store(key, response)
	return http.StatusCreated, response
}

func (l *ownLayer) work(r *http.Request, key string) (response string, err error) {
	order := key
	switch l.flaw {
	case "saves the order first":
		order = rand.Text()
		saveOrder(order)
	case "keeps responses in memory":
		order = rand.Text()
	}
	if l.flaw != "charges before it claims" {
		if err := charge(r.Context(), l.outgoingKey(r, key)); err != nil {
			return "", err
		}
	}
	if err := mailOnce(r.Context(), key); err != nil {
		return "", err
	}
	return saveOrder(order), nil
}

func (l *ownLayer) outgoingKey(r *http.Request, key string) string {
	switch l.flaw {
	case "makes a key for each attempt":
		return rand.Text()
	case "keeps outgoing keys in memory":
		own, _ := l.outgoingKeys.LoadOrStore(key, rand.Text())
		return own.(string)
	case "passes the caller's key on":
		return r.Header.Get("Idempotency-Key")
	}
	renewal, _ := load("renewal-" + key)
	return key + renewal
}

func (l *ownLayer) noteFailure(key string) {
	switch l.flaw {
	case "takes a new key after an error":
		save("renewal-"+key, rand.Text())
	case "dies of an error":
		log.Fatal("the call failed")
	case "stores an error":
		save("error-"+key, "")
	case "marks a failure as done":
		l.store(key, fmt.Sprintf(`{"id": "ord_%.16s"}`, key))
	}
}

func (l *ownLayer) store(key, response string) {
	if l.flaw == "keeps responses in memory" {
		l.responses.Store(key, response)
		return
	}
	save("response-"+key, response)
}

func (l *ownLayer) stored(key string) (response string, found bool) {
	if inMemory, ok := l.responses.Load(key); ok {
		return inMemory.(string), true
	}
	return load("response-" + key)
}
