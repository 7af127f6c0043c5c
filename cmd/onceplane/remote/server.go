// Package remote calls a running server's admin API for the commands, and writes its responses as tables. It may
// import the admin API's types and lab/report.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// How long a server may take to answer. A write may load a state or end many operations.
const (
	readPatience  = time.Minute
	writePatience = 10 * time.Minute
)

// A Server is a running `onceplane serve`.
type Server struct{ base, token string }

// NewServer takes an address with a scheme or without.
func NewServer(address, adminToken string) *Server {
	base := strings.TrimRight(strings.TrimSpace(address), "/")
	if !strings.Contains(base, "://") {
		base = "http://" + base
	}
	return &Server{base, adminToken}
}

// Create makes a sandbox.
func (s *Server) Create(ctx context.Context, settings admin.Settings) (admin.Sandbox, error) {
	return post[admin.Sandbox](ctx, s, "", settings)
}

// Sandboxes lists them all.
func (s *Server) Sandboxes(ctx context.Context) ([]admin.Sandbox, error) {
	return all[admin.Sandbox](ctx, s, "", url.Values{})
}

// send returns the body of a response that is a success. The path is relative to that of the sandboxes.
func (s *Server) send(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.base+"/_onceplane/sandboxes"+path, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("--url: %w", err)
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	client := &http.Client{Timeout: writePatience}
	if method == http.MethodGet {
		client.Timeout = readPatience
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no server answers; start one with `onceplane serve`, or give --url: %w", err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, sandbox.MaxState+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the response of %s broke off: %w", s.base, err)
	case response.StatusCode == http.StatusNoContent, response.StatusCode < http.StatusMultipleChoices && json.Valid(answer):
		return answer, nil
	}
	return nil, s.refusal(response.StatusCode, answer)
}

func (s *Server) refusal(status int, answer []byte) error {
	var problem refusal.Problem
	err := json.Unmarshal(answer, &problem)
	switch {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%s wants its admin token; give it with --admin-token or in ONCEPLANE_ADMIN_TOKEN", s.base)
	case err != nil || problem.Detail == "":
		return fmt.Errorf("%s answered %d, but not as Onceplane does", s.base, status)
	case len(problem.Errors) < 2:
		return errors.New(visible.Text(problem.Detail))
	}
	var lines []string
	for _, wrong := range problem.Errors {
		lines = append(lines, visible.Text(wrong.Field+": "+wrong.Message))
	}
	return errors.New(strings.Join(lines, "\n"))
}

func call[T any](ctx context.Context, s *Server, method, path string, body []byte) (value T, err error) {
	answer, err := s.send(ctx, method, path, body)
	if err != nil {
		return value, err
	}
	return decode[T](s, answer)
}

// decode refuses a response that lacks a member which every T has. Else any server's JSON would be a clean report.
func decode[T any](s *Server, answer []byte) (value T, err error) {
	var wanted, got map[string]json.RawMessage
	empty, err := json.Marshal(value)
	err = cmp.Or(err, json.Unmarshal(empty, &wanted), json.Unmarshal(answer, &got), json.Unmarshal(answer, &value))
	maps.DeleteFunc(wanted, func(name string, _ json.RawMessage) bool { return got[name] != nil })
	if err != nil || len(wanted) > 0 {
		return value, fmt.Errorf("%s answered, but not as Onceplane does", s.base)
	}
	return value, nil
}

func get[T any](ctx context.Context, s *Server, path string) (T, error) {
	return call[T](ctx, s, http.MethodGet, path, nil)
}

func post[T, B any](ctx context.Context, s *Server, path string, body B) (value T, err error) {
	text, err := json.Marshal(body)
	if err != nil {
		return value, err
	}
	return call[T](ctx, s, http.MethodPost, path, text)
}

// all reads every page of a list.
func all[T any](ctx context.Context, s *Server, path string, query url.Values) ([]T, error) {
	items := []T{}
	query.Set("limit", "1000")
	for {
		page, err := get[struct {
			Items      []T    `json:"items"`
			NextCursor string `json:"next_cursor,omitempty"`
		}](ctx, s, path+"?"+query.Encode())
		items = append(items, page.Items...)
		if err != nil || page.NextCursor == "" {
			return items, err
		}
		query.Set("cursor", page.NextCursor)
	}
}
