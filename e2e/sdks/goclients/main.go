// Command goclients makes one thing with a published Go SDK and reads it back, or does a whole job. Each SDK keeps
// its default retry settings. This is a module of its own, so that the SDKs stay out of the main go.mod.
package main

import (
	"context"
	"crypto/rand"
	"log"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/digitalocean/godo"
	"github.com/hetznercloud/hcloud-go/v2/hcloud"
	"github.com/stripe/stripe-go/v85"
)

func main() {
	clients := map[string]func(ctx context.Context, api, name string) error{
		"aws-sdk-go-v2": createSecret,
		"stripe-go":     createCustomer,
		"hcloud-go":     createFloatingIP,
		"godo":          createDroplet,
		"hcloud-go-job": provisionServers,
		"godo-job":      provisionDroplets,
	}
	api := os.Getenv("ONCEPLANE_API_URL")
	if api == "" || len(os.Args) != 2 || clients[os.Args[1]] == nil {
		log.Fatal("usage: onceplane check --upstream URL -- goclients aws-sdk-go-v2|stripe-go|hcloud-go|godo|hcloud-go-job|godo-job")
	}
	// The name tells the server which run made a thing.
	name := rand.Text()
	if err := clients[os.Args[1]](context.Background(), api, name); err != nil {
		log.Fatal(err)
	}
}

func createSecret(ctx context.Context, api, name string) error {
	client := secretsmanager.New(secretsmanager.Options{
		BaseEndpoint: &api,
		Region:       "us-east-1",
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "made-up", SecretAccessKey: "made-up"}, nil
		}),
	})
	secret, err := client.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: &name, SecretString: new("made-up")})
	if err != nil {
		return err
	}
	_, err = client.DescribeSecret(ctx, &secretsmanager.DescribeSecretInput{SecretId: secret.ARN})
	return err
}

func createCustomer(ctx context.Context, api, name string) error {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{URL: &api, EnableTelemetry: new(false)})
	client := stripe.NewClient("sk_test_madeup", stripe.WithBackends(backends))
	customer, err := client.V1Customers.Create(ctx, &stripe.CustomerCreateParams{Name: &name})
	if err != nil {
		return err
	}
	_, err = client.V1Customers.Retrieve(ctx, customer.ID, nil)
	return err
}

func createFloatingIP(ctx context.Context, api, name string) error {
	client := hcloud.NewClient(hcloud.WithEndpoint(withVersion(api)), hcloud.WithToken("made-up"))
	created, _, err := client.FloatingIP.Create(ctx, hcloud.FloatingIPCreateOpts{
		Type: hcloud.FloatingIPTypeIPv4, HomeLocation: &hcloud.Location{Name: "fsn1"}, Description: &name,
	})
	if err != nil {
		return err
	}
	_, _, err = client.FloatingIP.GetByID(ctx, created.FloatingIP.ID)
	return err
}

func createDroplet(ctx context.Context, api, name string) error {
	client := godo.NewFromToken("made-up")
	if err := godo.SetBaseURL(api)(client); err != nil {
		return err
	}
	droplet, _, err := client.Droplets.Create(ctx, &godo.DropletCreateRequest{
		Name: name, Region: "nyc3", Size: "s-1vcpu-1gb", Image: godo.DropletCreateImage{Slug: "debian-12-x64"},
	})
	if err != nil {
		return err
	}
	_, _, err = client.Droplets.Get(ctx, droplet.ID)
	return err
}

// withVersion adds the path that a spec's server has, and an upstream's URL may lack.
func withVersion(api string) string { return strings.TrimSuffix(api, "/v1") + "/v1" }
