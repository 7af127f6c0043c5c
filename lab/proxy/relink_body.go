package proxy

import (
	"bytes"
	"hash/crc32"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/transform"

	"github.com/onceplane/onceplane/internal/coding"
	"github.com/onceplane/onceplane/lab/content"
)

// This file rewrites the links in a response's body, which would otherwise lead the client past the proxy.

// relinkBody returns the body that the client is to get, and makes the response's header fit it.
func (c *call) relinkBody(response *http.Response, body io.Reader) (io.Reader, error) {
	switch {
	case !c.mayRelink(response):
		return body, nil
	case response.ContentLength >= 0 && response.ContentLength < content.MaxParsed:
		return c.relinkWhole(response.Header, body)
	}
	return c.relinkStream(response.Header, body)
}

func mayHaveLinks(mediaType string) bool {
	return strings.Contains(mediaType, "json") || strings.HasSuffix(mediaType, "xml") || mediaType == "text/event-stream"
}

// mayRelink is false of a file, whose bytes a client may compare with those that it stored.
func (c *call) mayRelink(response *http.Response) bool {
	header := response.Header
	hasBody := c.request.Method != http.MethodHead && response.ContentLength != 0
	isFile := response.StatusCode == http.StatusPartialContent ||
		strings.HasPrefix(header.Get("Content-Disposition"), "attachment") ||
		c.described.Call.Stored != nil && c.request.Method == http.MethodGet
	return hasBody && !isFile && mayHaveLinks(mediaTypeOf(header)) && coding.IsReadable(header.Get("Content-Encoding"))
}

// relinkWhole leaves a response with no link just as it came.
func (c *call) relinkWhole(header http.Header, body io.Reader) (io.Reader, error) {
	sent, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	plain, err := decodeUpTo(header, sent, MaxIntercepted)
	if err != nil || len(plain) == MaxIntercepted || !bytes.Contains(plain, []byte("http")) {
		return bytes.NewReader(sent), nil //nolint:nilerr // what cannot be decompressed is for the client to refuse
	}
	relinked := c.linksOf().replace(plain)
	if bytes.Equal(relinked, plain) {
		return bytes.NewReader(sent), nil
	}
	hadCRC := header.Get("X-Amz-Crc32") != ""
	dropDescriptionOfBytes(header)
	header.Set("Content-Length", strconv.Itoa(len(relinked)))
	if hadCRC {
		header.Set("X-Amz-Crc32", strconv.FormatUint(uint64(crc32.ChecksumIEEE(relinked)), 10))
	}
	return bytes.NewReader(relinked), nil
}

// relinkStream cannot know whether a link will come, so it always decompresses.
func (c *call) relinkStream(header http.Header, body io.Reader) (io.Reader, error) {
	plain, err := coding.NewReader(header.Get("Content-Encoding"), body)
	if err == io.EOF { //nolint:errorlint // it is not wrapped, and says that the body is empty
		return http.NoBody, nil
	}
	if err != nil {
		return nil, err
	}
	dropDescriptionOfBytes(header)
	return transform.NewReader(plain, c.linksOf()), nil
}

// describesBytes matches the headers that are wrong once a body has changed. An ETag stays, for If-Match.
var describesBytes = regexp.MustCompile(`^(Content-(Length|Encoding|Md5|Digest)|(Repr-)?Digest|X-Amz-(Crc32|Checksum-.*)|X-Goog-Hash)$`)

func dropDescriptionOfBytes(header http.Header) {
	for name := range header {
		if describesBytes.MatchString(name) {
			delete(header, name)
		}
	}
}
