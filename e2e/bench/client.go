package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strconv"
)

// A client is one kept-alive connection. It writes its requests as text, to leave the CPU to the server. After its
// first failure it sends nothing more, and err has the cause.
type client struct {
	server *process
	conn   net.Conn
	reader *bufio.Reader
	token  string
	// answered is called after each response.
	answered func()

	// header and body are those of the last response.
	header http.Header
	body   bytes.Buffer
	err    error
}

// connect runs fn with a new client, and returns that client's failure.
func (p *process) connect(fn func(*client)) error {
	conn, err := net.Dial("tcp", p.addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	c := &client{server: p, conn: conn, reader: bufio.NewReaderSize(conn, 32<<10), token: "pc_local", answered: func() {}}
	fn(c)
	return c.err
}

// send takes any other status than the wanted one for a failure, so that no server is timed on its refusals. The
// header is a line without its end, or empty.
func (c *client) send(method, path, header, body string, status int) {
	if c.err != nil {
		return
	}
	if header != "" {
		header += "\r\n"
	}
	if body != "" {
		header += "Content-Type: application/json\r\nContent-Length: " + strconv.Itoa(len(body)) + "\r\n"
	}
	request := method + " " + path + " HTTP/1.1\r\nHost: " + c.server.addr + "\r\nAuthorization: Bearer " + c.token + "\r\n" + header + "\r\n" + body
	if _, c.err = c.conn.Write([]byte(request)); c.err != nil {
		return
	}
	var response *http.Response
	if response, c.err = http.ReadResponse(c.reader, nil); c.err != nil {
		return
	}
	defer response.Body.Close()
	c.body.Reset()
	if _, c.err = c.body.ReadFrom(response.Body); response.StatusCode != status {
		c.err = fmt.Errorf("%s answered %s %s with %s: %.500s", c.server.name, method, path, response.Status, &c.body)
	}
	c.header = response.Header
	c.answered()
}

func (c *client) get(path string) { c.send(http.MethodGet, path, "", "", http.StatusOK) }

// member returns the first string of that name in the last body, which must be JSON without spaces.
func (c *client) member(name string) string {
	_, rest, found := bytes.Cut(c.body.Bytes(), []byte(`"`+name+`":"`))
	if !found && c.err == nil {
		c.err = fmt.Errorf("%s answered without %q: %.500s", c.server.name, name, &c.body)
	}
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}
