package openapi

import "strings"

const (
	jsonType      = "application/json"
	jsonPatchType = "application/json-patch+json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	binaryType    = "application/octet-stream"
)

// IsJSON reports whether a media type is JSON, or a kind of it.
func IsJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}

func mediaTypeOf(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// isInRange reports whether a media type is among those that one such as image/* stands for.
func isInRange(mediaType, declared string) bool {
	prefix, isRange := strings.CutSuffix(strings.TrimPrefix(declared, "*/"), "*")
	return isRange && strings.HasPrefix(mediaType, prefix)
}
