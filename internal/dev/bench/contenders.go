package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-chi/chi/v5"
)

// A contender is a server that can be started on a loopback port, with its logging off.
type contender struct {
	name    string
	command func(port string) []string
}

type contenders struct{ memory, file, prism, wiremock, bare contender }

// with is the contender with more flags, under another name.
func (c contender) with(name string, flags ...string) contender {
	return contender{name, func(port string) []string { return append(c.command(port), flags...) }}
}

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

// prepare builds Onceplane, unless there is a binary, and installs the others if they are to run.
func prepare(ctx context.Context, dir, binary string, others bool) (*contenders, error) {
	if binary == "" {
		binary = filepath.Join(dir, "onceplane")
		if err := run(ctx, "go", "build", "-o", binary, "./cmd/onceplane"); err != nil {
			return nil, fmt.Errorf("run this from the repository's root: %w", err)
		}
	}
	modules := filepath.Join("internal", "dev", "bench", "node_modules")
	if _, err := os.Stat(modules); err != nil && others {
		if err := run(ctx, "npm", "ci", "--ignore-scripts", "--prefix", filepath.Dir(modules)); err != nil {
			return nil, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	onceplane := func(port string) []string {
		return []string{binary, "--addr=127.0.0.1:" + port, "--log-level=error", "--max-memory=16GiB"}
	}
	return &contenders{
		memory: contender{"Onceplane, memory", onceplane},
		file: contender{"Onceplane, file", func(port string) []string {
			return append(onceplane(port), "--db="+filepath.Join(dir, fmt.Sprint(time.Now().UnixNano(), ".db")))
		}},
		prism: contender{"Prism", func(port string) []string {
			return []string{"node", filepath.Join(modules, "@stoplight/prism-cli/dist/index.js"),
				"mock", "openapi.yaml", "--host=127.0.0.1", "--port=" + port, "--verboseLevel=silent"}
		}},
		wiremock: contender{"WireMock", func(port string) []string {
			return []string{"java", "-jar", filepath.Join(modules, "wiremock/build/wiremock-standalone-3.13.2.jar"),
				"--bind-address=127.0.0.1", "--port=" + port, "--root-dir=" + dir,
				"--no-request-journal", "--disable-request-logging", "--disable-banner"}
		}},
		bare: contender{"bare chi", func(port string) []string { return []string{self, "--bare=127.0.0.1:" + port} }},
	}, writeStubs(filepath.Join(dir, "mappings"))
}

func run(ctx context.Context, name string, args ...string) error {
	if output, err := exec.CommandContext(ctx, name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}

func writeStubs(dir string) error {
	const stub = `{"request": {"method": %q, "url": %q}, "response": {"status": %d, "headers": {"Content-Type": "application/json"}, "body": %q}}`
	stubs := fmt.Sprintf(`{"mappings": [`+stub+`, `+stub+`]}`,
		http.MethodPost, volumes, http.StatusAccepted, stubOperation,
		http.MethodGet, volumes+"/"+stubID, http.StatusOK, stubVolume)
	return errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "stubs.json"), []byte(stubs), 0o600))
}

// serveBare is the ceiling: what this machine does with net/http and a router, and no work.
func serveBare(ctx context.Context, addr string) error {
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	router := chi.NewRouter()
	router.Post(volumes, answer(http.StatusAccepted, stubOperation))
	router.Get(volumes+"/{id}", answer(http.StatusOK, stubVolume))
	server := &http.Server{Addr: addr, Handler: router, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return server.ListenAndServe()
}
