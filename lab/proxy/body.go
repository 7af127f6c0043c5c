package proxy

import (
	"bytes"
	"io"
	"net/http"

	"github.com/onceplane/onceplane/internal/coding"
	"github.com/onceplane/onceplane/lab/content"
)

// decode undoes a Content-Encoding. It gives the bytes as they are if it cannot.
func decode(header http.Header, open func() io.Reader) io.Reader {
	plain, err := coding.NewReader(header.Get("Content-Encoding"), open())
	if err != nil {
		return open()
	}
	return plain
}

// decodeUpTo is [decode] for a body in memory. It returns one that has no encoding whole.
func decodeUpTo(header http.Header, sent []byte, limit int64) ([]byte, error) {
	if header.Get("Content-Encoding") == "" {
		return sent, nil
	}
	return io.ReadAll(io.LimitReader(decode(header, func() io.Reader { return bytes.NewReader(sent) }), limit))
}

// decodeStart decompresses the start of a body, of which so many bytes were sent, and returns the size of the whole.
func decodeStart(header http.Header, start []byte, sent int64) (plain []byte, size int64) {
	if header.Get("Content-Encoding") == "" {
		return start, sent
	}
	plain, err := decodeUpTo(header, start, content.MaxParsed)
	if err == nil && len(plain) < content.MaxParsed && sent < content.MaxParsed {
		return plain, int64(len(plain))
	}
	return plain, max(sent, int64(len(plain)))
}
