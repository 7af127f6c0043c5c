package onceplanetest

import "github.com/onceplane/onceplane/lab/userapi"

// Upstream puts the faults and the verdict in front of a server on this machine, such as an httptest.Server. The
// client finds it at the cloud's APIURL. A [Fault] names an operation by its method and path, as in
// "POST /orders/{id}/refunds".
func Upstream(url string) Option {
	return Option{api: func(d *userapi.Description) { d.Upstream = url }}
}

// UpstreamKey says where the upstream or the mock takes its idempotency key, if that has no well-known name: header:NAME,
// query:NAME, body:NAME or path:last.
func UpstreamKey(where string) Option {
	return Option{api: func(d *userapi.Description) { d.Keys = append(d.Keys, where) }}
}

// UpstreamID says where the upstream's responses name what a write made: body:PATH or header:NAME.
func UpstreamID(where string) Option {
	return Option{api: func(d *userapi.Description) { d.IDs = append(d.IDs, where) }}
}

// UpstreamIdempotent says that a repeat of the operations with these names is harmless. * is a wildcard.
func UpstreamIdempotent(names ...string) Option {
	return Option{api: func(d *userapi.Description) { d.Idempotent = append(d.Idempotent, names...) }}
}

// UpstreamReads makes reads of the upstream's or the mock's operations with these names. * is a wildcard.
func UpstreamReads(names ...string) Option {
	return Option{api: func(d *userapi.Description) { d.Reads = append(d.Reads, names...) }}
}

// UpstreamWrites is the opposite of [UpstreamReads].
func UpstreamWrites(names ...string) Option {
	return Option{api: func(d *userapi.Description) { d.Writes = append(d.Writes, names...) }}
}

// Spec serves a mock of the OpenAPI document in a file, at the cloud's APIURL. Beside [Upstream] it describes that
// server instead. The overlays are files that correct the document. A [Fault] names an operation by its operationId.
func Spec(file string, overlays ...string) Option {
	return Option{api: func(d *userapi.Description) {
		d.Spec = file
		d.Overlays = overlays
	}}
}
