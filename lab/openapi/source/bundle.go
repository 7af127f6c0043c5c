package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// bundled is the member at the top that holds the other files, by their paths from the root.
const bundled = "x-onceplane-files"

// A bundler brings the files that a spec refers to into its tree, and makes every $ref to them a local one.
type bundler struct {
	*Document
	parser  *parser
	root    *os.Root
	folder  string // the root's absolute path
	main    string // from the root
	files   *Node
	loaded  map[string]bool
	refused error
}

func (d *Document) bundle(p *parser, spec, rootName string) error {
	folder, err := filepath.Abs(rootName)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(rootName)
	if err != nil {
		return fmt.Errorf("--spec-root: %w", err)
	}
	defer root.Close()
	b := &bundler{
		Document: d, parser: p, root: root, folder: folder,
		files: &Node{Name: bundled, kind: Object}, loaded: map[string]bool{},
	}
	b.main = b.fromRoot(spec)
	b.localise(d.Node, b.main)
	for i := 0; i < len(b.files.children) && b.refused == nil; i++ { // it grows
		b.localise(b.files.children[i], b.files.children[i].Name)
	}
	if len(b.files.children) > 0 {
		d.children = append(d.children, b.files)
	}
	return b.refused
}

func (b *bundler) fromRoot(file string) string {
	absolute, _ := filepath.Abs(file) // the working directory was there a moment ago
	relative, _ := filepath.Rel(b.folder, absolute)
	return filepath.ToSlash(cmp.Or(relative, absolute))
}

// remote matches a reference with a scheme or a host.
var remote = regexp.MustCompile(`^(?:[A-Za-z][\w+.-]+:|//)`)

func (b *bundler) localise(tree *Node, from string) {
	tree.walk(func(n *Node) {
		switch n.Name {
		case "$ref", "$dynamicRef":
			b.localiseRef(n, from)
		case "discriminator":
			for _, entry := range n.Own("mapping").OwnMembers() {
				if namesAFile.MatchString(entry.text) { // any other is a schema's name
					b.localiseRef(entry, from)
				}
			}
		}
	})
}

var namesAFile = regexp.MustCompile(`#|\.(json|ya?ml)$`)

func (b *bundler) localiseRef(n *Node, from string) {
	if !n.Is(String) || b.refused != nil || remote.MatchString(n.text) {
		return
	}
	name, fragment, _ := strings.Cut(n.text, "#")
	file := from
	name = filepath.FromSlash(strings.ReplaceAll(unescape(name), `\`, "/"))
	if filepath.IsAbs(name) {
		file = b.fromRoot(name)
	} else if name != "" {
		file = b.fromRoot(filepath.Join(b.folder, filepath.Dir(from), name))
	}
	if file == b.main {
		n.text = "#" + fragment
		return
	}
	if fragment != "" && !strings.HasPrefix(fragment, "/") { // an anchor
		fragment = "#" + fragment
	}
	if b.load(file, n.text, from) {
		n.text = "#/" + bundled + "/" + escapeToken(file) + fragment
	}
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// load reports whether the file is in the tree. A $ref to one that is not is a warning, from [Document.link].
func (b *bundler) load(file, ref, from string) bool {
	if isLoaded, ok := b.loaded[file]; ok {
		return isLoaded
	}
	b.loaded[file] = false
	info, err := b.root.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return false
	}
	if err != nil && b.isAnID(ref) {
		return false
	}
	if err != nil {
		b.refused = fmt.Errorf("%s: the $ref %.200q cannot be read within %s: %w. "+
			"If it leads out of that folder, name a wider one with --spec-root", from, ref, b.folder, errors.Unwrap(err))
		return false
	}
	tree, err := b.parser.parseFile(b.root.Open, file)
	switch {
	case isOverLimit(err):
		b.refused = err
	case err != nil:
		b.warn("%v", err)
	default:
		b.files.add(file, tree)
		b.loaded[file] = true
	}
	return b.loaded[file]
}

// isAnID reports whether a reference such as /schemas/address may be to a schema's $id, and so to no file.
func (b *bundler) isAnID(ref string) (found bool) {
	name, _, _ := strings.Cut(ref, "#")
	for _, tree := range []*Node{b.Node, b.files} {
		tree.walk(func(n *Node) {
			found = found || n.Name == "$id" && strings.HasSuffix(n.text, strings.TrimLeft(name, "./"))
		})
	}
	return found
}
