package source

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Files name a spec. The fields follow the flags.
type Files struct {
	Spec string
	// Root is the folder that a $ref may not leave. The default is the spec's.
	Root     string
	Overlays []string
}

// A Document is a whole spec in one tree.
type Document struct {
	*Node
	// Swagger is set for version 2.0.
	Swagger  bool
	Warnings []string

	linker *linker
}

// Load reads the spec and the files that it refers to, and applies the overlays.
func Load(files Files) (*Document, error) {
	p := &parser{}
	root, err := p.parseFile(os.Open, files.Spec)
	if err != nil {
		return nil, err
	}
	d := &Document{Node: root, Swagger: root.Own("swagger") != nil}
	if err := d.checkVersion(); err != nil {
		return nil, fmt.Errorf("%s: %w", files.Spec, err)
	}
	if err := d.bundle(p, files.Spec, cmp.Or(files.Root, filepath.Dir(files.Spec))); err != nil {
		return nil, err
	}
	for _, file := range files.Overlays {
		if err := d.applyOverlay(file); err != nil {
			return nil, fmt.Errorf("--overlay %s: %w", file, err)
		}
	}
	d.Warnings = append(d.Warnings, d.link()...)
	return d, nil
}

// Find returns what a discriminator's mapping refers to, or nil. It is not safe for concurrent use.
func (d *Document) Find(ref string) *Node { return d.linker.resolve(ref, scope{d.Node, new(url.URL)}) }

// Schemas returns those that have names, in all the files.
func (d *Document) Schemas() (named []*Node) {
	for _, file := range append([]*Node{d.Node}, d.Own(bundled).OwnMembers()...) {
		named = append(named, file.Get("components", "schemas").Members()...)
		named = append(named, file.Get("definitions").Members()...)
	}
	return named
}

func (d *Document) checkVersion() error {
	major := "3"
	if d.Swagger {
		major = "2"
	}
	version := cmp.Or(d.Own("openapi"), d.Own("swagger"))
	switch {
	case version == nil:
		return errors.New(`line 1: this is no OpenAPI document: it has no "openapi" or "swagger" at the top`)
	case !strings.HasPrefix(version.Text(), major):
		return fmt.Errorf("%s is %.40q; Onceplane reads Swagger 2.0 and OpenAPI 3", version.Name, version.Text())
	}
	return nil
}

func (d *Document) warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}
