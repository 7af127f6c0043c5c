package docs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// promised are the folders of the packages whose names a release keeps. .ci/compat has the same list.
var promised = []string{".", "onceplanetest", "idempotency", "idempotency/gormstore", "idempotency/storetest", "etag"}

func TestEveryExportedNameIsInTheManual(t *testing.T) {
	pages := pagesAsCode(t)
	for _, folder := range promised {
		pkg, names := exportedNames(t, filepath.Join("..", folder))
		require.NotEmpty(t, names, folder)
		// A name counts only on a page that uses its package.
		usesPackage := regexp.MustCompile(`\b` + pkg + `\.[A-Z]`)
		shown := map[string]bool{}
		for _, code := range pages {
			if usesPackage.MatchString(code) {
				for _, word := range regexp.MustCompile(`\w+`).FindAllString(code, -1) {
					shown[word] = true
				}
			}
		}
		var missing []string
		for _, name := range names {
			if !shown[name] {
				missing = append(missing, name)
			}
		}
		assert.Empty(t, missing, "package %s exports these; show them in the manual, or unexport them", pkg)
	}
}

// pagesAsCode returns, for each page of the manual, its code blocks and what it has in backquotes.
func pagesAsCode(t *testing.T) (pages []string) {
	paths, err := filepath.Glob("*.md")
	require.NoError(t, err)
	code := regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	for _, path := range append(paths, "../README.md") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		pages = append(pages, strings.Join(code.FindAllString(string(text), -1), "\n"))
	}
	return pages
}

// conventional are the methods whose meaning the standard library gives.
var conventional = map[string]bool{"Error": true, "String": true, "Unwrap": true}

// exportedNames lists a package's functions, types, constants and variables, and the types' fields and methods.
func exportedNames(t *testing.T, dir string) (pkg string, names []string) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	require.NoError(t, err)
	add := func(idents ...*ast.Ident) {
		for _, ident := range idents {
			if ident.IsExported() {
				names = append(names, ident.Name)
			}
		}
	}
	visit := func(node ast.Node) (descend bool) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil || hasExportedReceiver(node) && !conventional[node.Name.Name] {
				add(node.Name)
			}
			return false
		case *ast.ValueSpec:
			add(node.Names...)
			return false
		case *ast.TypeSpec:
			add(node.Name)
			return node.Name.IsExported()
		case *ast.Field:
			add(node.Names...)
			return false
		}
		return true
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		pkg = file.Name.Name
		ast.Inspect(file, visit)
	}
	return pkg, names
}

func hasExportedReceiver(method *ast.FuncDecl) bool {
	for node := range ast.Preorder(method.Recv.List[0].Type) {
		if ident, ok := node.(*ast.Ident); ok {
			return ident.IsExported()
		}
	}
	return false
}
