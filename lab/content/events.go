package content

import (
	"bytes"
	"errors"
	"io"
)

// parseEvents reads server-sent events. Data that is no document, such as [DONE], is a Text.
func parseEvents(text []byte) (*Node, error) {
	root := &Node{Kind: Stream}
	p := &parser{}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	for len(text) > 0 {
		event, rest, isWhole := bytes.Cut(text, []byte("\n\n"))
		text = rest
		data := dataOf(event)
		if len(data) == 0 {
			continue
		}
		if err := p.admit(0); err != nil {
			return root, err
		}
		child, err := p.document(data)
		if err != nil && isWhole && !errors.Is(err, errTooComplex) {
			child = &Node{Value: string(data)}
		}
		child.forgetSource()
		root.Children = append(root.Children, child)
		if !isWhole {
			return root, io.ErrUnexpectedEOF
		}
	}
	return root, nil
}

func dataOf(event []byte) []byte {
	var data []byte
	for line := range bytes.Lines(event) {
		if value, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, bytes.TrimPrefix(value, []byte(" "))...)
		}
	}
	return bytes.TrimSpace(data)
}
