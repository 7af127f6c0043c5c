package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file gives the flags about an API to the APIs of the file.

// needsName are the flags that can be meant for only one API.
var needsName = []string{"upstream", "spec", "spec-root", "overlay", "host", "api-addr"}

// OnlyAPIs is for serve, which takes nothing else from the file. It merges them with the flags as [File.Apply] does.
func (f *File) OnlyAPIs(flags *userapi.Description) ([]userapi.Description, error) {
	f.origins = slices.DeleteFunc(f.origins, func(o origin) bool { return o.api == "" })
	apis, err := f.apis(flags)
	if err == nil && len(apis) == 0 {
		return nil, errors.New(f.path + " has no apis, and serve reads nothing else of it")
	}
	return apis, err
}

// apis returns those of the file, as the flags correct them. If there are any, it empties the flags.
//
// A flag's value may start with the name of an API and a space. Without one it is for every API that it can apply to.
// It replaces a single value, and is added to a list.
func (f *File) apis(flags *userapi.Description) ([]userapi.Description, error) {
	apis := valueOf[[]userapi.Description](f, apisKey)
	if len(apis) == 0 {
		return nil, nil
	}
	for _, k := range apiKeys() {
		if err := f.correct(apis, k, reflect.ValueOf(*flags).FieldByIndex(k.Index)); err != nil {
			return nil, err
		}
	}
	for i := range apis {
		api := &apis[i]
		api.AllowRemote = flags.AllowRemote && api.Upstream != ""
		if !api.Given() {
			at := xslices.First(f.origins, func(o origin) bool { return o.api == api.Name && o.flag == "" })
			return nil, f.errorAt(at.line, errors.New("apis."+api.Name+" needs an upstream, a spec or both"))
		}
	}
	*flags = userapi.Description{}
	return apis, nil
}

// correct gives each value of one flag to the APIs that it is for.
func (f *File) correct(apis []userapi.Description, k key, flag reflect.Value) error {
	if flag.IsZero() {
		return nil
	}
	values := []reflect.Value{flag}
	if flag.Kind() == reflect.Slice {
		values = nil
		for _, item := range flag.Seq2() {
			values = append(values, item)
		}
	}
	for _, value := range values {
		meant, value := addressed(apis, k, value)
		switch {
		case len(meant) == 0:
			return fmt.Errorf("--%s needs an API with an upstream, and %s has none", k.flag(), f.path)
		case len(meant) > 1 && slices.Contains(needsName, k.flag()):
			return fmt.Errorf("--%s is about one API, and %s has several; put its name first, as in --%[1]s '%[3]s %[4]s'",
				k.flag(), f.path, apis[0].Name, value)
		}
		for _, api := range meant {
			field := reflect.ValueOf(api).Elem().FieldByIndex(k.Index)
			isList := field.Kind() == reflect.Slice
			f.overrule(api.Name, k.flag(), isList)
			if isList {
				field.Set(reflect.Append(field, value))
			} else {
				field.Set(value)
			}
		}
	}
	return nil
}

// addressed returns the APIs that a flag's value is for, and the value without the name of one.
func addressed(apis []userapi.Description, k key, value reflect.Value) (meant []*userapi.Description, _ reflect.Value) {
	text, _ := reflect.TypeAssert[string](value)
	name, rest, hasSpace := strings.Cut(text, " ")
	needsUpstream := k.name == "id" || strings.HasPrefix(k.name, "upstream-")
	for i := range apis {
		api := &apis[i]
		if hasSpace && api.Name == name {
			return []*userapi.Description{api}, reflect.ValueOf(rest)
		}
		if api.Upstream != "" || !needsUpstream {
			meant = append(meant, api)
		}
	}
	return meant, value
}

// giveHintsToService takes from the flags each hint, such as --key, that does not start with the name of an API.
func (f *File) giveHintsToService(options *run.Options) {
	apis := valueOf[[]userapi.Description](f, apisKey)
	namesAPI := func(hint string) bool {
		return slices.ContainsFunc(apis, func(api userapi.Description) bool { return strings.HasPrefix(hint, api.Name+" ") })
	}
	service := reflect.ValueOf(&options.Service.Hints).Elem()
	for field, flag := range reflect.ValueOf(&options.API.Hints).Elem().Fields() {
		hints, _ := reflect.TypeAssert[[]string](flag)
		flag.SetZero()
		for _, hint := range hints {
			list := service.FieldByIndex(field.Index)
			if namesAPI(hint) {
				list = flag
			}
			list.Set(reflect.Append(list, reflect.ValueOf(hint)))
		}
	}
}
