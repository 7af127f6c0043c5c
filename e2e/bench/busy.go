package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/onceplane/onceplane/internal/testenv/cluster"
)

// busy measures how long others wait while one sandbox does the heaviest work, on each kind of storage.
func (o *options) busy(ctx context.Context) error {
	postgres, err := cluster.New()
	if err != nil {
		return err
	}
	defer postgres.Close()
	fmt.Printf("\n%-22s %-26s %8s %22s %22s\n", "Busy", "work", "took", "longest for health", "for another sandbox")
	for _, each := range []contender{o.inMemory(), o.onFile(), o.inMemory().with("Onceplane, PostgreSQL", "--db="+postgres.URL)} {
		err = errors.Join(err, busyOn(ctx, each))
	}
	return err
}

func busyOn(ctx context.Context, c contender) error {
	p, err := c.launch(ctx)
	if err != nil {
		return err
	}
	defer p.stop()
	s, largest := p.newSandbox(ctx, `{"frozen": true}`), ""
	for _, work := range []struct {
		name string
		run  func()
	}{
		{"create the largest stack", func() {
			largest = s.ros("CreateStack", largestStack()).StackID
			s.advanceAnHour()
			s.expectStack(largest, "CREATE_COMPLETE")
		}},
		{"10 stacks in one advance", func() {
			var last string
			for range 10 {
				last = s.createStack(vpcs(200, false))
			}
			s.advanceAnHour()
			s.expectStack(last, "CREATE_COMPLETE")
		}},
		{"reset all of that", func() { s.admin("/reset", "") }},
	} {
		var (
			watchers      sync.WaitGroup
			health, other = p.newSandbox(ctx, ""), p.newSandbox(ctx, "")
			waits         [2]time.Duration
			done          = make(chan struct{})
		)
		watchers.Go(func() { waits[0] = longest(done, func() { health.send(http.MethodGet, "/_onceplane/health", "", "") }) })
		watchers.Go(func() { waits[1] = longest(done, func() { other.create("/volume/volumes", volume) }) })
		for range connections { // the busy sandbox's own clients, which queue up meanwhile. A reset may refuse one.
			poller := *s
			watchers.Go(func() { longest(done, func() { poller.cloud(http.MethodGet, "/compute/flavors/small", "") }) })
		}
		began := time.Now()
		work.run()
		took := time.Since(began)
		close(done)
		watchers.Wait()
		if err := errors.Join(s.err, health.err, other.err); err != nil {
			return fmt.Errorf("%s, %s: %w", c.name, work.name, err)
		}
		fmt.Printf("%-22s %-26s %6.1f s %19d ms %19d ms\n", c.name, work.name, took.Seconds(), waits[0].Milliseconds(), waits[1].Milliseconds())
	}
	return nil
}

// longest repeats a request until done, and returns the longest time that it took.
func longest(done <-chan struct{}, request func()) (most time.Duration) {
	for {
		began := time.Now()
		request()
		most = max(most, time.Since(began))
		select {
		case <-done:
			return most
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// largestStack has the most resources, each with the most rules. A description and a parameter fill the
// template and the request nearly to their limits, since every step of a stack reads and writes them.
func largestStack() url.Values {
	rules := joined(50, func(i int) string { return fmt.Sprintf(`{"IpProtocol":"tcp","PortRange":"%d/%[1]d"}`, i+1) })
	groups := joined(200, func(i int) string {
		return fmt.Sprintf(`"G%d":{"Type":"ALIYUN::ECS::SecurityGroup","Properties":`+
			`{"SecurityGroupIngress":{"Ref":"Rules"},"SecurityGroupEgress":{"Ref":"Rules"}}}`, i)
	})
	return url.Values{
		"StackName": {"largest"}, "Parameters.1.ParameterKey": {"Padding"}, "Parameters.1.ParameterValue": {strings.Repeat("a", 1400<<10)},
		"TemplateBody": {fmt.Sprintf(`{"ROSTemplateFormatVersion":"2015-09-01","Description":%q,"Resources":{%s},`+
			`"Parameters":{"Padding":{"Type":"String"},"Rules":{"Type":"Json","Default":[%s]}}}`, strings.Repeat("a", 470<<10), groups, rules)},
	}
}
