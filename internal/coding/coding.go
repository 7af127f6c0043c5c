// Package coding undoes a body's Content-Encoding.
package coding

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
)

// IsGzip also knows gzip's old name (RFC 9110 §8.4.1.3).
func IsGzip(encoding string) bool {
	return strings.EqualFold(encoding, "gzip") || strings.EqualFold(encoding, "x-gzip")
}

// IsReadable reports whether [NewReader] gives the plain bytes of a body in that encoding.
func IsReadable(encoding string) bool {
	return encoding == "" || IsGzip(encoding) ||
		strings.EqualFold(encoding, "deflate") || strings.EqualFold(encoding, "identity")
}

// NewReader decompresses gzip and deflate. It gives a body of any other encoding as it is.
func NewReader(encoding string, body io.Reader) (io.Reader, error) {
	switch {
	case IsGzip(encoding):
		return gzip.NewReader(body)
	case strings.EqualFold(encoding, "deflate"):
		return zlib.NewReader(body)
	}
	return body, nil
}

// Gunzip fails with an [http.MaxBytesError] if the result is longer than the limit.
func Gunzip(compressed []byte, limit int64) ([]byte, error) {
	plain, err := NewReader("gzip", bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(http.MaxBytesReader(nil, io.NopCloser(plain), limit))
}
