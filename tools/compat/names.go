package main

import (
	"fmt"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// brokenNames lists the incompatible changes to the exported names of every package that users can import.
//
// A type may move to another package and leave an alias. apidiff follows an alias only within one package, so
// it would report every use of such a type, and never look inside it. Each version is therefore merged into a
// single package first. There a move is a renaming, which apidiff compares field by field and method by method.
// The move of a generic type still counts as a break.
func brokenNames(releasedDir, currentDir string) (breaks []string, err error) {
	released, err := load(releasedDir)
	if err != nil {
		return nil, err
	}
	current, err := load(currentDir)
	if err != nil {
		return nil, err
	}
	wasPublic, isPublic := released.publicTypes(), current.publicTypes()
	before, after := released.exports(), current.exports()
	released.move(wasPublic, before)
	current.move(slices.Concat(wasPublic, isPublic), after)
	// A type that was internal in the release is still compared by name alone, so it needs its new name there too.
	released.move(slices.DeleteFunc(isPublic, func(name string) bool { return slices.Contains(wasPublic, name) }), after)

	for _, change := range apidiff.Changes(before, after).Changes {
		if !change.Compatible {
			breaks = append(breaks, strings.ReplaceAll(change.Message, exportedPrefix, ""))
		}
	}
	return breaks, nil
}

// exportedPrefix makes a name such as "resources/core.Error" count as exported.
const exportedPrefix = "Exported:"

// A module has the package-level objects of one checkout, by names such as "resources/core.Error".
type module struct {
	all, importable map[string]types.Object
}

func load(dir string) (module, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./...")
	if err != nil {
		return module{}, err
	}
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		return module{}, fmt.Errorf("%s has no Go module that compiles", dir)
	}
	m := module{all: map[string]types.Object{}, importable: map[string]types.Object{}}
	for _, pkg := range loaded {
		short := strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path+"/")
		if short == pkg.Module.Path {
			short = path.Base(short)
		}
		importable := pkg.Name != "main" && !slices.Contains(strings.Split(short, "/"), "internal")
		for _, name := range pkg.Types.Scope().Names() {
			object := pkg.Types.Scope().Lookup(name)
			m.all[short+"."+name] = object
			if importable {
				m.importable[short+"."+name] = object
			}
		}
	}
	return m, nil
}

// publicTypes names the types that importable packages declare or have an alias for. Users cannot name any
// other type, so apidiff compares those by name alone.
func (m module) publicTypes() (names []string) {
	declared := map[types.Object]bool{}
	for _, object := range m.importable {
		if _, isType := object.(*types.TypeName); isType {
			if named, ok := types.Unalias(object.Type()).(*types.Named); ok {
				declared[named.Obj()] = true
			}
		}
	}
	for name, object := range m.all {
		if declared[object] {
			names = append(names, name)
		}
	}
	return names
}

// exports returns one package that has the exported names of all importable ones.
func (m module) exports() *types.Package {
	merged := types.NewPackage("merged", "merged")
	for name, object := range m.importable {
		if object.Exported() {
			merged.Scope().Insert(redeclare(object, merged, exportedPrefix+name))
		}
	}
	return merged
}

// move makes the named types belong to a package, wherever they are used.
func (m module) move(names []string, to *types.Package) {
	for _, name := range names {
		if declaration, ok := m.all[name].(*types.TypeName); ok && !declaration.IsAlias() {
			*declaration = *types.NewTypeName(token.NoPos, to, name, declaration.Type())
		}
	}
}

func redeclare(object types.Object, pkg *types.Package, name string) types.Object {
	switch object := object.(type) {
	case *types.Const:
		return types.NewConst(token.NoPos, pkg, name, object.Type(), object.Val())
	case *types.Var:
		return types.NewVar(token.NoPos, pkg, name, object.Type())
	case *types.Func:
		return types.NewFunc(token.NoPos, pkg, name, object.Signature())
	default:
		return types.NewTypeName(token.NoPos, pkg, name, object.Type())
	}
}
