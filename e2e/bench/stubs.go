package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"
)

// What the servers without state answer: the same shapes as Onceplane's.
const (
	stubID        = "0198f2a4-5b7e-7c3d-9a41-6e2f8d1c0b57"
	stubOperation = `{"created_at":"2026-01-01T00:00:00.000001Z","error":null,"finished_at":null,"id":"` + stubID +
		`","kind":"createVolume","resource_id":"` + stubID + `","resource_type":"volume","status":"running",` +
		`"url":"http://127.0.0.1:8470/api/v1/scopes/demo/operations/` + stubID + `"}`
	stubVolume = `{"created_at":"2026-01-01T00:00:00.000001Z","id":"` + stubID + `","name":"data","status":"available",` +
		`"updated_at":"2026-01-01T00:00:01.000001Z","version":2,"description":"","instance_id":null,"size_gb":10,` +
		`"source_volume_id":null,"tags":{},"type":"standard"}`
)

// oneOperation is the spec on which Prism is fastest: the create alone, with a small schema and a fixed response.
const oneOperation = `{"openapi": "3.0.3", "info": {"title": "One operation", "version": "1"}, "paths": {"` + volumes + `": {"post": {
	"requestBody": {"required": true, "content": {"application/json": {"schema": {
		"type": "object", "required": ["name", "size_gb"], "properties": {"name": {"type": "string"}, "size_gb": {"type": "integer"}}}}}},
	"responses": {"202": {"description": "Accepted", "content": {"application/json": {"example": ` + stubOperation + `}}}}}}}}`

// writeStubs writes WireMock's.
func writeStubs(dir string) error {
	const stub = `{"request": {"method": %q, "url": %q}, "response": {"status": %d, "headers": {"Content-Type": "application/json"}, "body": %q}}`
	stubs := fmt.Sprintf(`{"mappings": [`+stub+`, `+stub+`]}`,
		http.MethodPost, volumes, http.StatusAccepted, stubOperation,
		http.MethodGet, volumes+"/"+stubID, http.StatusOK, stubVolume)
	return errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "stubs.json"), []byte(stubs), 0o600))
}

// serveBare is net/http with no work behind it: fixed responses or, with an upstream, a reverse proxy.
func serveBare(ctx context.Context, addr, upstream string) error {
	server := &http.Server{Addr: addr, Handler: http.HandlerFunc(answerBare), ReadHeaderTimeout: time.Minute}
	if upstream != "" {
		target, err := url.Parse(upstream)
		if err != nil {
			return err
		}
		proxy := httputil.NewSingleHostReverseProxy(target)
		proxy.Transport = &http.Transport{MaxIdleConnsPerHost: connections} // the default keeps two, and is slower
		server.Handler = proxy
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return server.ListenAndServe()
}

// answerBare gives each create an id of its own, so that a proxy's journal has something new to note.
func answerBare(w http.ResponseWriter, r *http.Request) {
	status, body := http.StatusOK, stubVolume
	if r.Method == http.MethodPost {
		status, body = http.StatusAccepted, strings.ReplaceAll(stubOperation, stubID, uuid.NewString())
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}
