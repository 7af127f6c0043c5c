package onceplanetest

import "github.com/onceplane/onceplane/server"

// Upstream puts the faults and the verdict in front of a server on this machine, such as an httptest.Server. The
// client finds it at the cloud's APIURL. A [Fault] names an operation by its method and path, as in "POST /orders/{id}/refunds".
func Upstream(url string) Option {
	return Option{server: func(s *server.Settings) { s.Upstream = url }}
}

// UpstreamKey says where the upstream or the mock takes its idempotency key, if that has no well-known name: header:NAME,
// query:NAME or body:NAME.
func UpstreamKey(place string) Option {
	return Option{server: func(s *server.Settings) { s.Keys = append(s.Keys, place) }}
}

// UpstreamReads makes reads of the upstream's or the mock's operations with these names. * is a wildcard.
func UpstreamReads(names ...string) Option {
	return Option{server: func(s *server.Settings) { s.Reads = append(s.Reads, names...) }}
}

// UpstreamWrites is the opposite of [UpstreamReads].
func UpstreamWrites(names ...string) Option {
	return Option{server: func(s *server.Settings) { s.Writes = append(s.Writes, names...) }}
}

// Spec serves a mock of the OpenAPI document in a file, at the cloud's APIURL. Beside [Upstream] it describes that
// server instead. The overlays are files that correct the document. A [Fault] names an operation by its operationId.
func Spec(file string, overlays ...string) Option {
	return Option{server: func(s *server.Settings) { s.Spec, s.Overlays = file, overlays }}
}
