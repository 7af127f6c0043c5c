package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

// memoryCap is the most data, in MiB, that the system lets a server of the memory part have. Its threads' stacks count.
const memoryCap = 768

// memory runs the loads that take the most memory, each on a server that dies if it outgrows the cap.
func memory(ctx context.Context, c contender) (err error) {
	fmt.Printf("\n%-50s %10s %14s\n", fmt.Sprintf("Memory, under a cap of %d MiB", memoryCap), "CPU", "most resident")
	for _, load := range []struct {
		name, maxMemory string
		run             func(*sandbox)
	}{
		{"12 readers stall on a list of 65 MB", "1GiB", func(s *sandbox) { stall(s, 12) }},
		{"200 readers stall on it", "1GiB", func(s *sandbox) { stall(s, 200) }},
		{"150 stacks of 200 VPCs, with --max-memory 16MiB", "16MiB", func(s *sandbox) { manyStacks(s, "CREATE_ROLLBACK_COMPLETE") }},
		{"the same with room for them all", "1GiB", func(s *sandbox) { manyStacks(s, "CREATE_COMPLETE") }},
	} {
		err = errors.Join(err, underCap(ctx, c.with(load.name, "--max-memory="+load.maxMemory), load.run))
	}
	return err
}

// capped is the contender as a process that dies if its data outgrows so many MiB.
func (c contender) capped(mebibytes int) contender {
	limit := []string{"sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, mebibytes<<10), "sh"}
	return contender{c.name, func(port string) []string { return slices.Concat(limit, c.command(port)) }, c.create}
}

func underCap(ctx context.Context, c contender, load func(*sandbox)) error {
	p, err := c.capped(memoryCap).launch(ctx)
	if err != nil {
		return err
	}
	defer p.stop()
	s := p.newSandbox(ctx, `{"frozen": true}`)
	load(s)
	if s.send(http.MethodGet, "/_onceplane/health", "", ""); s.err != nil {
		return fmt.Errorf("%s: %w", c.name, s.err)
	}
	cpu, cpuErr := p.cpu()
	peak, err := p.peakMB()
	if err := errors.Join(cpuErr, err); err != nil {
		return err
	}
	fmt.Printf("%-50s %8.1f s %11.0f MB\n", c.name, cpu.Seconds(), peak)
	return nil
}

// stall has readers ask for 1,000 large instances. Each stops after the first line, while the next one asks.
func stall(s *sandbox, readers int) {
	instance := fmt.Sprintf(`{"name": "large", "flavor_id": "small", "image_id": "debian-12", "user_data": %q}`, strings.Repeat("a", 65535))
	for range 1000 {
		s.create("/compute/instances", instance)
	}
	for ; readers > 0 && s.err == nil; readers-- {
		var conn net.Conn
		if conn, s.err = net.Dial("tcp", s.addr); s.err != nil {
			return
		}
		defer conn.Close()
		_, err := fmt.Fprintf(conn, "GET %s/compute/instances?limit=1000 HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\n\r\n", s.scope(), s.Token)
		if s.err = errors.Join(err, conn.SetDeadline(time.Now().Add(time.Minute))); s.err != nil {
			return
		}
		if status, _ := bufio.NewReaderSize(conn, 64).ReadString('\n'); !strings.Contains(status, " 200 ") {
			s.err = fmt.Errorf("a reader got %q", status)
		}
	}
}

// manyStacks settles 150 stacks in one advance of the clock.
func manyStacks(s *sandbox, lastStatus string) {
	var last string
	for range 150 {
		last = s.createStack(vpcs(200, false))
	}
	s.advanceAnHour()
	s.expectStack(last, lastStatus)
}
