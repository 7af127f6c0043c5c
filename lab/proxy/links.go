package proxy

import (
	"bytes"
	"net"
	"net/url"
	"strings"

	"golang.org/x/text/transform"
)

// links replaces the origins of URLs in a text. It is a [transform.Transformer], so that it works on a stream too.
type links struct {
	transform.NopResetter
	swaps []swap
}

type swap struct{ from, to []byte }

// linksOf puts the proxy's origin in place of the upstream's. An upstream may also build its URLs from the request's
// Host and its own scheme.
func (c *call) linksOf() links {
	own := "http://" + c.request.Host
	if c.request.TLS != nil {
		own = "https://" + c.request.Host
	}
	var l links
	for _, host := range append(c.upstream.hosts(), c.request.Host) {
		theirs := c.upstream.url.Scheme + "://" + host
		for _, slash := range []string{"/", `\/`, `\u002f`, `\u002F`} { // as JSON may write it
			from := strings.ReplaceAll(theirs, "/", slash)
			to := strings.ReplaceAll(own, "/", slash)
			if from != to {
				l.swaps = append(l.swaps, swap{[]byte(from), []byte(to)})
			}
		}
	}
	return l
}

// hosts are the ways in which the upstream may write its own host and port.
func (u *Upstream) hosts() []string {
	names := []string{u.url.Hostname()}
	if !u.remote {
		names = append(names, "localhost", "127.0.0.1", "::1", "0.0.0.0")
	}
	_, port, _ := net.SplitHostPort(u.address) // it was joined from them
	var hosts []string
	for _, name := range names {
		hosts = append(hosts, net.JoinHostPort(name, port))
	}
	if port == defaultPort(u.url) {
		hosts = append(hosts, strings.TrimSuffix(hosts[0], ":"+port))
	}
	return hosts
}

func defaultPort(address *url.URL) string {
	if address.Scheme == "https" {
		return "443"
	}
	return "80"
}

func (l links) replace(text []byte) []byte {
	replaced, _, _ := transform.Bytes(l, text) // it has no error but those that Bytes handles
	return replaced
}

// Transform holds back only bytes that may be the start of a link.
func (l links) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		length, replacement := l.next(rest, atEOF)
		if length == 0 {
			return written, read, transform.ErrShortSrc
		}
		if replacement == nil {
			length = min(length, max(1, len(dst)-written))
			replacement = rest[:length]
		}
		if len(replacement) > len(dst)-written {
			return written, read, transform.ErrShortDst
		}
		written += copy(dst[written:], replacement)
		read += length
	}
	return written, read, nil
}

// endOfOrigin has the bytes that can follow an origin. Any other makes it another host or port.
const endOfOrigin = "/?#\\\"'<> \t\r\n"

// next returns the length of the origin that the text starts with, and its replacement. With no replacement, so many
// bytes have no link. A length of 0 asks for more text.
func (l links) next(text []byte, atEOF bool) (length int, replacement []byte) {
	for _, s := range l.swaps {
		if !atEOF && bytes.HasPrefix(s.from, text) {
			return 0, nil
		}
		rest, found := bytes.CutPrefix(text, s.from)
		if found && (len(rest) == 0 || strings.IndexByte(endOfOrigin, rest[0]) >= 0) {
			return len(s.from), s.to
		}
	}
	before, _, _ := bytes.Cut(text[1:], []byte("h")) // every scheme starts so
	return 1 + len(before), nil
}
