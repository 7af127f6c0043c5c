package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"

	"github.com/google/uuid"
)

const (
	volumes = "/api/v1/scopes/demo/volume/volumes"
	headers = " HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer pc_local\r\n"
	volume  = `{"name": "data", "size_gb": 10}`
)

// A workload is one kind of request. It is written to the socket as text, to leave the CPU to the server.
type workload struct {
	name    string
	status  int
	request func(p *process) string
}

// A created is a create that a server has answered.
type created struct {
	key      uuid.UUID
	volumeID string
}

// Onceplane keeps the rows that it has just read at hand, so each kind of read is measured twice: of one row,
// and of any that the server has stored.
var (
	create    = workload{"keyed create", http.StatusAccepted, func(*process) string { return post(uuid.New()) }}
	replayOne = workload{"replay of one key", http.StatusAccepted, func(p *process) string { return post(p.stored[0].key) }}
	replayAny = workload{"replay of any key", http.StatusAccepted, func(p *process) string { return post(p.pick().key) }}
	getOne    = workload{"GET of one id", http.StatusOK, func(p *process) string { return get("/" + p.stored[0].volumeID) }}
	getAny    = workload{"GET of any id", http.StatusOK, func(p *process) string { return get("/" + p.pick().volumeID) }}
	list      = workload{"page of 50", http.StatusOK, func(*process) string { return get("") }}
)

func (p *process) pick() created { return p.stored[rand.IntN(len(p.stored))] }

func get(below string) string { return "GET " + volumes + below + headers + "\r\n" }

func post(key uuid.UUID) string {
	return fmt.Sprintf("POST %s%sContent-Type: application/json\r\nIdempotency-Key: %s\r\nContent-Length: %d\r\n\r\n%s",
		volumes, headers, key, len(volume), volume)
}
