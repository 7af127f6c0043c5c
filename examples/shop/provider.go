package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

type charge struct {
	Customer string `json:"customer"`
	Cents    int    `json:"cents"`
}

type message struct {
	To   string `json:"to"`
	Text string `json:"text"`
}

// A provider is the client of somebody else's API. Like a vendor's SDK, it retries a call twice under one key.
type provider struct {
	url    string
	client *retryablehttp.Client
}

func newProvider(url string) *provider {
	client := retryablehttp.NewClient()
	client.RetryMax = 2
	client.RetryWaitMin = 100 * time.Millisecond
	client.HTTPClient.Timeout = 2 * time.Second
	client.Logger = nil
	return &provider{url: url, client: client}
}

// create posts an object, and returns its id.
func (p *provider) create(ctx context.Context, path, key string, object any) (id string, err error) {
	body, err := json.Marshal(object)
	if err != nil {
		return "", err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, p.url+path, body)
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)

	response, err := p.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		return "", fmt.Errorf("POST %s answered %s", path, response.Status)
	}
	var created struct{ ID string }
	err = json.NewDecoder(response.Body).Decode(&created)
	return created.ID, err
}
