package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// A family is a parent and its children.
type family struct {
	name string
	// large is the number of children that a tenth as many is compared with.
	large int
	// repeats is how many large families one measurement makes.
	repeats int
	make    func(s *sandbox, children int)
}

var families = []family{
	{"subnets of a network", 2000, 1, func(s *sandbox, children int) {
		network := s.create("/network/networks", `{"name": "net"}`)
		for i := range children {
			s.create("/network/subnets", fmt.Sprintf(`{"name": "sub", "network_id": %q, "cidr": "10.%d.%d.0/24"}`, network, i/256, i%256))
		}
	}},
	{"rules of a group", 2000, 1, func(s *sandbox, children int) {
		rules := "/network/security-groups/" + s.create("/network/security-groups", `{"name": "group"}`) + "/rules"
		for i := range children {
			s.cloud(http.MethodPost, rules, fmt.Sprintf(`{"direction": "ingress", "protocol": "tcp", "port_min": %d}`, i+1))
		}
	}},
	{"tags of a volume", 50, 50, func(s *sandbox, children int) {
		tags := joined(children, func(i int) string { return fmt.Sprintf(`"key%d": "value"`, i) })
		s.cloud(http.MethodPut, "/volume/volumes/"+s.create("/volume/volumes", volume)+"/tags", `{"tags": {`+tags+`}}`)
	}},
	{"members of a load balancer", 1000, 10, func(s *sandbox, children int) {
		subnet := s.create("/network/subnets",
			fmt.Sprintf(`{"name": "sub", "network_id": %q, "cidr": "10.0.0.0/24"}`, s.create("/network/networks", `{"name": "net"}`)))
		balancer := s.create("/network/load-balancers", fmt.Sprintf(`{"name": "www", "subnet_id": %q}`, subnet))
		members := joined(children, func(i int) string { return fmt.Sprintf(`{"address": "10.0.0.9", "port": %d}`, i+1) })
		s.cloud(http.MethodPut, "/network/load-balancers/"+balancer+"/members", `{"members": [`+members+`]}`)
	}},
	{"resources of a stack", 200, 3, func(s *sandbox, children int) {
		s.expectStack(s.createStack(vpcs(children, false)), "CREATE_COMPLETE")
	}},
	{"the same in one chain", 200, 2, func(s *sandbox, children int) {
		s.expectStack(s.createStack(vpcs(children, true)), "CREATE_COMPLETE")
	}},
}

// growth measures what ten times the children cost the server in CPU time.
func (o *options) growth(ctx context.Context, c contender) error {
	fmt.Printf("\n%-28s %16s %16s %8s\n", "Growth", "few", "ten times", "ratio")
	for _, f := range families {
		var few, many []float64
		for range o.Rounds {
			small, smallErr := f.cost(ctx, c, f.large/10, 10*f.repeats)
			large, err := f.cost(ctx, c, f.large, f.repeats)
			if err := errors.Join(smallErr, err); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
			few, many = append(few, small.Seconds()*1000), append(many, large.Seconds()*1000)
		}
		fmt.Printf("%-28s %5d: %6.1f ms %5d: %6.1f ms %8.1f\n", f.name, f.large/10, median(few), f.large, median(many), median(many)/median(few))
	}
	return nil
}

// cost is the CPU time for one family, on a new server that makes several.
func (f family) cost(ctx context.Context, c contender, children, repeats int) (time.Duration, error) {
	p, err := c.launch(ctx)
	if err != nil {
		return 0, err
	}
	defer p.stop()
	s := p.newSandbox(ctx, `{"operation_delay_ms": 0}`)
	f.make(s, 1) // loads what the server loads on first use
	before, beforeErr := p.cpu()
	for range repeats {
		f.make(s, children)
	}
	after, err := p.cpu()
	return (after - before) / time.Duration(repeats), errors.Join(s.err, beforeErr, err)
}
