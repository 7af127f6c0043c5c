package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// network takes the place of the resources of examples/opentofu.
const network = `resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "main" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "main" {
  vpc_id = aws_vpc.main.id
}
`

// tofu times a check of OpenTofu on moto. The check fails, since the AWS provider sends some creates with no token.
func (o *options) tofu(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	apply, err := o.initTofu(ctx)
	if err != nil {
		return fmt.Errorf("the part tofu needs conda-forge's opentofu and terraform-provider-aws: %w", err)
	}
	moto, err := startMoto(ctx)
	if err != nil {
		return fmt.Errorf("the part tofu needs moto_server: %w", err)
	}
	const reset = `curl -fsS --noproxy '*' -X POST "$ONCEPLANE_UPSTREAM_URL/moto-api/reset"`
	return o.compareChecks(ctx, "OpenTofu with five resources", "fail", 0.6, "--upstream", moto, "--setup", reset, "--", apply)
}

// initTofu needs no network. It returns the script to check.
func (o *options) initTofu(ctx context.Context) (string, error) {
	link, err := exec.LookPath("tofu")
	if err != nil {
		return "", err
	}
	tofu, linkErr := filepath.EvalSymlinks(link)
	example, exampleErr := os.ReadFile("examples/opentofu/main.tf")
	provider, _, _ := strings.Cut(string(example), `resource "`)
	dir := filepath.Join(o.dir, "tofu")
	err = errors.Join(linkErr, exampleErr, os.Mkdir(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(provider+network), 0o600),
		run(ctx, "cp", "examples/opentofu/apply.sh", dir),
		os.Setenv("CHECKPOINT_DISABLE", "1"))
	if err != nil {
		return "", err
	}
	plugins := filepath.Join(filepath.Dir(tofu), "..", "plugins") // where conda-forge puts providers
	return filepath.Join(dir, "apply.sh"), run(ctx, tofu, "-chdir="+dir, "init", "-plugin-dir", plugins)
}

// startMoto returns the URL of a moto that ends with ctx.
func startMoto(ctx context.Context) (string, error) {
	cmd := exec.CommandContext(ctx, "moto_server", "--host", "127.0.0.1", "--port", "0")
	cmd.Env = append(os.Environ(), "MOTO_EC2_LOAD_DEFAULT_AMIS=false", "AWS_EC2_METADATA_DISABLED=true")
	log, err := cmd.StderrPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		found := address.FindString(lines.Text())
		if found != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return found, nil
		}
	}
	return "", errors.Join(errors.New("it ended before it listened"), cmd.Wait())
}
