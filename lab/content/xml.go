package content

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
)

func (p *parser) xml(text []byte) (*Node, error) {
	tokens := xml.NewDecoder(bytes.NewReader(text))
	// Whatever it declares, the text is read as UTF-8. Bytes that are not end the tree.
	tokens.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	top := &Node{}
	err := p.element(top, tokens, 0)
	if len(top.Children) != 1 {
		return &Node{Kind: Element, Children: top.Children}, errors.New("the document has no single root")
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return top.Children[0], err
}

// element reads what follows an element's start tag.
func (p *parser) element(n *Node, tokens *xml.Decoder, depth int) error {
	var text []byte
	at := source{start: int(tokens.InputOffset()), escaping: xmlText}
	for {
		at.end = int(tokens.InputOffset())
		token, err := tokens.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			at.escaping = fixed // its text is not all that it holds
			if err := p.childElement(n, token, tokens, depth+1); err != nil {
				return err
			}
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			n.Value = string(bytes.TrimSpace(text))
			if n.Value != "" {
				n.source = at
			}
			return nil
		}
	}
}

func (p *parser) childElement(parent *Node, start xml.StartElement, tokens *xml.Decoder, depth int) error {
	p.values += len(start.Attr)
	if err := p.admit(depth); err != nil {
		return err
	}
	child := &Node{Name: start.Name.Local, Kind: Element}
	for _, attribute := range start.Attr {
		child.Children = append(child.Children, &Node{Name: attribute.Name.Local, Value: attribute.Value})
	}
	err := p.element(child, tokens, depth)
	if err == nil || len(child.Children) > 0 {
		parent.Children = append(parent.Children, child)
	}
	return err
}
