// Package api holds the types of the cloud API, generated from openapi.yaml. A resource's type is also
// the document in which it is stored. The package imports nothing from the emulator.
package api

//go:generate go tool -modfile ../../tools/go.mod oapi-codegen -config codegen.yaml ../../openapi.yaml

// Meta gives generic code the fields that every resource has, since each embeds Resource.
func (r *Resource) Meta() *Resource { return r }
