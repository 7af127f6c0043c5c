package proxy

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/lab/content"
)

// maxRequestBody bounds the file that holds a request's body, and what is read of it decompressed.
const maxRequestBody = 8 << 30

// A spool is a request's whole body: in memory if it is small, and otherwise in a temporary file. The proxy needs
// all of it to recognise a retry, and to forward a request after its client has gone.
type spool struct {
	held []byte // all of it, or else its first [content.MaxParsed] bytes
	size int64
	file *os.File // nil if held is all of it
}

func spoolOf(body []byte) *spool { return &spool{held: body, size: int64(len(body))} }

// readSpool reads the request's body. After an error the spool has the part that arrived. Close it in either case.
func readSpool(r *http.Request) (*spool, error) {
	if r.ContentLength > maxRequestBody {
		return &spool{}, &http.MaxBytesError{Limit: maxRequestBody}
	}
	body := http.MaxBytesReader(nil, inflight.Body(r, content.MaxParsed), maxRequestBody)
	start, err := io.ReadAll(io.LimitReader(body, content.MaxParsed))
	s := spoolOf(start)
	if err == nil && r.Header.Get("Content-Encoding") != "" {
		err = s.awaitRoomToDecode(r)
	}
	if err != nil || len(start) < content.MaxParsed {
		return s, err
	}
	s.file, err = createTempFile()
	if err != nil {
		return s, err
	}
	// With the file's ReadFrom hidden, only an error of the file's own is an [fs.PathError].
	file := struct{ io.Writer }{s.file}
	s.size, err = io.Copy(file, io.MultiReader(bytes.NewReader(start), body))
	return s, err
}

// awaitRoomToDecode counts what the start of the body decompresses to, which may be a thousand times as much.
func (s *spool) awaitRoomToDecode(r *http.Request) error {
	plain := inflight.Expanded(r.Context(), s.decoded(r.Header), content.MaxParsed)
	if _, err := io.CopyN(io.Discard, plain, content.MaxParsed); errors.Is(err, inflight.ErrFull) {
		return err
	}
	return nil // a body that cannot be decompressed is the upstream's to refuse
}

// Close discards the body.
func (s *spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
	}
}

func (s *spool) inMemory() bool { return s.file == nil }

// sent reads the body as the client sent it.
func (s *spool) sent() io.Reader {
	if s.inMemory() {
		return bytes.NewReader(s.held)
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

// decoded reads the body decompressed.
func (s *spool) decoded(header http.Header) io.Reader {
	return io.LimitReader(decode(header, s.sent), maxRequestBody)
}

// start returns the first part of the body, decompressed, and the size of the whole.
func (s *spool) start(header http.Header) ([]byte, int64) { return decodeStart(header, s.held, s.size) }
