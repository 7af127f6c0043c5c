package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/digitalocean/godo"
	"github.com/digitalocean/godo/util"
	"github.com/hetznercloud/hcloud-go/v2/hcloud"
)

// This file has whole jobs, with the SDKs' own waiters and pagers. Each prints what it has read from the API.

func provisionServers(ctx context.Context, api, _ string) error {
	client := hcloud.NewClient(hcloud.WithEndpoint(api), hcloud.WithToken("made-up"),
		hcloud.WithPollOpts(hcloud.PollOpts{BackoffFunc: hcloud.ConstantBackoff(100 * time.Millisecond)}))
	types, err := client.ServerType.All(ctx)
	if err != nil || len(types) == 0 {
		return errors.Join(errors.New("found no server type"), err)
	}
	network, _, err := client.Network.Create(ctx, hcloud.NetworkCreateOpts{
		Name: "private", IPRange: &net.IPNet{IP: net.IPv4(10, 7, 0, 0), Mask: net.CIDRMask(16, 32)},
	})
	if err != nil {
		return err
	}
	fmt.Println("network", network.Name, network.IPRange)
	for _, name := range []string{"web-1", "web-2"} {
		created, _, err := client.Server.Create(ctx, hcloud.ServerCreateOpts{
			Name: name, ServerType: types[0], Image: &hcloud.Image{Name: "debian-12"}, Networks: []*hcloud.Network{network},
			Labels: map[string]string{"role": "web"},
		})
		if err != nil {
			return err
		}
		fmt.Println("created", created.Server.Name, created.Server.Status, created.Action.Status)
		if err := client.Action.WaitFor(ctx, append(created.NextActions, created.Action)...); err != nil {
			return err
		}
	}
	servers, err := client.Server.AllWithOpts(ctx, hcloud.ServerListOpts{ListOpts: hcloud.ListOpts{PerPage: 1}})
	if err != nil {
		return err
	}
	for _, server := range servers {
		fmt.Println("listed", server.Name, server.Status, server.Labels["role"])
		deleted, _, err := client.Server.DeleteWithResult(ctx, server)
		if hcloud.IsError(err, hcloud.ErrorCodeNotFound) { // an earlier attempt has deleted it
			continue
		}
		if err != nil {
			return err
		}
		if err := client.Action.WaitFor(ctx, deleted.Action); err != nil {
			return err
		}
	}
	if _, err := client.Network.Delete(ctx, network); err != nil && !hcloud.IsError(err, hcloud.ErrorCodeNotFound) {
		return err
	}
	left, _, err := client.Network.GetByID(ctx, network.ID) // nil only for the API's own code of "not found"
	if err == nil {
		fmt.Println("gone", left == nil)
	}
	return err
}

func provisionDroplets(ctx context.Context, api, _ string) error {
	client := godo.NewFromToken("made-up")
	if err := godo.SetBaseURL(api)(client); err != nil {
		return err
	}
	var actions []godo.LinkAction
	for _, name := range []string{"web-1", "web-2"} {
		droplet, response, err := client.Droplets.Create(ctx, &godo.DropletCreateRequest{
			Name: name, Region: "ams3", Size: "s-2vcpu-2gb", Image: godo.DropletCreateImage{Slug: "debian-12-x64"}, Tags: []string{"web"},
		})
		if err != nil {
			return err
		}
		fmt.Println("created", droplet.Name, droplet.Status)
		actions = append(actions, response.Links.Actions...)
	}
	for _, action := range actions {
		if err := util.WaitForActive(ctx, client, action.HREF); err != nil {
			return err
		}
	}
	droplets, err := allDroplets(ctx, client)
	if err != nil {
		return err
	}
	for _, droplet := range droplets {
		fmt.Println("listed", droplet.Name, droplet.Status, droplet.Region.Slug, droplet.Image.Slug, droplet.Tags)
		if response, err := client.Droplets.Delete(ctx, droplet.ID); err != nil && !isMissing(response) {
			return err
		}
	}
	_, response, err := client.Droplets.Get(ctx, droplets[0].ID)
	if err != nil && !isMissing(response) {
		return err
	}
	fmt.Println("gone", err != nil)
	return nil
}

func isMissing(response *godo.Response) bool {
	return response != nil && response.StatusCode == http.StatusNotFound
}

// allDroplets pages as godo's manual says to.
func allDroplets(ctx context.Context, client *godo.Client) (all []godo.Droplet, _ error) {
	for options := (&godo.ListOptions{PerPage: 1}); ; {
		droplets, response, err := client.Droplets.List(ctx, options)
		if err != nil {
			return nil, err
		}
		if all = append(all, droplets...); response.Links == nil || response.Links.IsLastPage() {
			return all, nil
		}
		page, err := response.Links.CurrentPage()
		if err != nil {
			return nil, err
		}
		options.Page = page + 1
	}
}
