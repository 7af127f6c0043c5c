package proxy

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/wire"
)

// maxRequestBody bounds the file that holds a request's body, and what is read of it decompressed.
const maxRequestBody = 8 << 30

// A spool is a request's whole body: in memory if it is small, and otherwise in a temporary file. The proxy needs
// all of it to recognise a retry, and to forward a request after its client has gone.
type spool struct {
	held []byte // all of it, or else its first [infer.MaxParsed] bytes
	size int64
	file *os.File
}

// fill reads the body. After an error the spool has the part that arrived.
func (s *spool) fill(r *http.Request) error {
	if r.ContentLength > maxRequestBody {
		return &http.MaxBytesError{Limit: maxRequestBody}
	}
	body := http.MaxBytesReader(nil, r.Body, maxRequestBody)
	start, err := io.ReadAll(io.LimitReader(body, infer.MaxParsed))
	s.held, s.size = start, int64(len(start))
	if err != nil || len(start) < infer.MaxParsed {
		return err
	}
	if s.file, err = os.CreateTemp("", "onceplane-body-"); err != nil {
		return err
	}
	// With the file's ReadFrom hidden, only an error of the file's own is an [fs.PathError].
	s.size, err = io.Copy(struct{ io.Writer }{s.file}, io.MultiReader(bytes.NewReader(start), body))
	return err
}

func (s *spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
		_ = os.Remove(s.file.Name())
	}
}

func (s *spool) sent() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.held)
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

func (s *spool) decoded(header http.Header) io.Reader {
	return io.LimitReader(decode(header, s.sent), maxRequestBody)
}

// start returns the first part of the body, decompressed, and the size of the whole.
func (s *spool) start(header http.Header) ([]byte, int64) { return decodeStart(header, s.held, s.size) }

// decode undoes a Content-Encoding. It gives the bytes as they are if it cannot.
func decode(header http.Header, open func() io.Reader) io.Reader {
	switch strings.ToLower(header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		if plain, err := gzip.NewReader(open()); err == nil {
			return plain
		}
	case "deflate":
		if plain, err := zlib.NewReader(open()); err == nil {
			return plain
		}
	}
	return open()
}

// decodeStart decompresses the start of a body, of which so many bytes were sent, and returns the size of the whole.
func decodeStart(header http.Header, start []byte, sent int64) (plain []byte, size int64) {
	if header.Get("Content-Encoding") == "" {
		return start, sent
	}
	plain, err := io.ReadAll(io.LimitReader(decode(header, func() io.Reader { return bytes.NewReader(start) }), infer.MaxParsed))
	if err == nil && len(plain) < infer.MaxParsed && sent < infer.MaxParsed {
		return plain, int64(len(plain))
	}
	return plain, max(sent, int64(len(plain)))
}

func (c *call) refuseBody(out *wire.Response, err error) {
	status := http.StatusBadRequest
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		status, err = http.StatusRequestEntityTooLarge, errors.New("it is over the proxy's limit of 8 GiB")
	} else if _, ours := errors.AsType[*fs.PathError](err); ours {
		status, c.entry.UpstreamFailure = http.StatusBadGateway, fmt.Sprintf("the proxy could not keep the body of %s: %v", c.entry.Operation.ID, err)
	}
	writeError(out, status, fmt.Sprintf("The body could not be read: %v.", err))
}
