package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc64"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// This file measures what a check costs: how often it executes the command, and how long it takes beside the release.

// A checkCost is that of one whole check, with the default plan and one job.
type checkCost struct {
	Result     string     `json:"result"`
	Executions int        `json:"executions"`
	Runs       []struct{} `json:"runs"`

	took time.Duration
}

func (o *options) plan(ctx context.Context) error {
	return errors.Join(o.executions(ctx), o.provisioner(ctx))
}

// executions counts those of a correct client, behind the proxy.
func (o *options) executions(ctx context.Context) error {
	writer, err := o.build(ctx, "e2e/plan/writer")
	if err != nil {
		return err
	}
	honoursKeys := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id": "thing_%d"}`, crc64.Checksum([]byte(r.Header.Get("Idempotency-Key")), crc64.MakeTable(crc64.ISO)))
	}))
	defer honoursKeys.Close()

	var costs []checkCost
	for _, writes := range []int{20, 200} {
		arguments := []string{"--upstream", honoursKeys.URL, "--", writer}
		for i := range writes {
			arguments = append(arguments, fmt.Sprintf("/%c%citems", 'a'+i/26, 'a'+i%26))
		}
		cost, err := o.check(ctx, fmt.Sprint(writes, " different writes"), o.Binary, "pass", arguments...)
		if err != nil {
			return err
		}
		costs = append(costs, cost)
	}
	few := costs[0].Executions
	many := costs[1].Executions
	o.summary = append(o.summary, figure{
		name: "Executions of a correct client of 20 different writes", ours: strconv.Itoa(few), target: "25 or less", missed: few > 25,
	})
	o.noteShare("Executions for 200 different writes ÷ those for 20", "%.0f", float64(many), float64(few), 1.5)
	return nil
}

func (o *options) provisioner(ctx context.Context) error {
	provision, err := o.build(ctx, "e2e/provisioner/provision")
	if err != nil {
		return err
	}
	return o.compareChecks(ctx, "the correct provisioner", "pass", 0.5, "--", provision)
}

// compareChecks times the same check with this build and with the release.
func (o *options) compareChecks(ctx context.Context, client, result string, target float64, arguments ...string) error {
	ours, err := o.check(ctx, client, o.Binary, result, arguments...)
	if err != nil {
		return err
	}
	released, err := o.check(ctx, client+", with the release", o.Released, result, arguments...)
	if err != nil {
		return err
	}
	o.noteShare("A check of "+client+" ÷ the release's", "%.0f s", ours.took.Seconds(), released.took.Seconds(), target)
	return nil
}

// check returns an error unless the result is the expected one.
func (o *options) check(ctx context.Context, title, binary, result string, arguments ...string) (cost checkCost, _ error) {
	report := filepath.Join(o.dir, "report.json")
	defer os.Remove(report)
	started := time.Now()
	output, _ := exec.CommandContext(ctx, binary, slices.Concat([]string{"check", "--json", report}, arguments)...).CombinedOutput()
	cost.took = time.Since(started)
	text, err := os.ReadFile(report)
	if err != nil || json.Unmarshal(text, &cost) != nil || cost.Result != result {
		return cost, fmt.Errorf("the check of %s should %s:\n%s", title, result, output)
	}
	fmt.Printf("%-48s %5d runs %6.0f s", title, len(cost.Runs), cost.took.Seconds())
	if cost.Executions > 0 { // the release does not count them
		fmt.Printf(" %5d executions", cost.Executions)
	}
	fmt.Println()
	return cost, nil
}

// build returns the path of a command of this module.
func (o *options) build(ctx context.Context, command string) (string, error) {
	path := filepath.Join(o.dir, filepath.Base(command))
	return path, run(ctx, "go", "build", "-o", path, "./"+command)
}
