package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// release is the commit that some parts compare with.
const release = "7da3610"

var nodeModules = filepath.Join("e2e", "bench", "node_modules")

// prepare builds and installs what the chosen parts need, so that nothing compiles during a measurement.
func (o *options) prepare(ctx context.Context) error {
	if o.Binary == "" {
		o.Binary = filepath.Join(o.dir, "onceplane")
		if err := run(ctx, "go", "build", "-o", o.Binary+".linked", "./cmd/onceplane"); err != nil {
			return fmt.Errorf("run this from the repository's root: %w", err)
		}
		// Users run a copy. Of a file fresh from the linker, Linux may count pages as resident that are never read.
		if err := run(ctx, "cp", o.Binary+".linked", o.Binary); err != nil {
			return err
		}
	}
	if o.Released == "" && o.runs("mixed", "plan", "tofu") {
		if err := o.buildRelease(ctx); err != nil {
			return fmt.Errorf("a comparison with the release needs a clone with its history, or --released: %w", err)
		}
	}
	if _, err := os.Stat(nodeModules); err != nil && o.runs("start", "rates", "mock") {
		if err := run(ctx, "npm", "ci", "--ignore-scripts", "--prefix", filepath.Dir(nodeModules)); err != nil {
			return err
		}
	}
	return errors.Join(writeStubs(filepath.Join(o.dir, "mappings")), os.WriteFile(o.oneOperationSpec(), []byte(oneOperation), 0o600))
}

func (o *options) runs(parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(o.Only, part) })
}

func (o *options) buildRelease(ctx context.Context) error {
	archive := filepath.Join(o.dir, "release.tar")
	if err := run(ctx, "git", "archive", "--prefix=release/", "--output="+archive, release); err != nil {
		return err
	}
	if err := run(ctx, "tar", "-xf", archive, "-C", o.dir); err != nil {
		return err
	}
	o.Released = filepath.Join(o.dir, "onceplane-released")
	return run(ctx, "go", "build", "-C", filepath.Join(o.dir, "release"), "-o", o.Released, "./cmd/onceplane")
}

func run(ctx context.Context, name string, args ...string) error {
	if output, err := exec.CommandContext(ctx, name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}
