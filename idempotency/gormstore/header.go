package gormstore

import (
	"net/http"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/charmap"
)

// encodeHeader writes a header as JSON, with each byte of a value as the character of that number. A value
// need not be UTF-8 (RFC 9110 §5.5), and JSON would replace what is not.
func encodeHeader(header http.Header) ([]byte, error) {
	header = header.Clone()
	if err := recode(header, charmap.ISO8859_1.NewDecoder().String); err != nil {
		return nil, err
	}
	return json.Marshal(header, json.Deterministic(true), json.FormatNilMapAsNull(true))
}

func decodeHeader(stored []byte) (header http.Header, err error) {
	if err := json.Unmarshal(stored, &header); err != nil {
		return nil, err
	}
	return header, recode(header, charmap.ISO8859_1.NewEncoder().String)
}

func recode(header http.Header, convert func(string) (string, error)) (err error) {
	for _, values := range header {
		for i := range values {
			if values[i], err = convert(values[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
