package observer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Reader reads the outputs of one observer alike. It is safe for concurrent use.
type Reader struct {
	layout *layout // nil if the observer prints JSON
}

// NewReader learns from the two clean runs how the observer's output is laid out.
func NewReader(first, second Span) *Reader {
	outputs := []Output{first.Start, first.End, second.Start, second.End}
	hasLines := slices.ContainsFunc(outputs, func(o Output) bool { return !o.isJSON && !o.isEmpty() })
	if hasLines || isLog(first) && isLog(second) {
		return &Reader{layout: newLayout(first, second)}
	}
	return &Reader{}
}

// isLog tells a log of JSON lines that has got its first line from a document.
func isLog(span Span) bool {
	return span.Start.text == "" && !strings.Contains(span.End.text, "\n") && !strings.HasPrefix(span.End.text, "[")
}

// isEmpty is also true of the null with which many programs print an empty list.
func (o Output) isEmpty() bool { return o.text == "" || o.text == "null" }

// Change returns an error if either output is not of the form that the clean runs had.
func (r *Reader) Change(span Span) (Change, error) {
	start, startErr := r.read(span.Start)
	end, endErr := r.read(span.End)
	if err := cmp.Or(startErr, endErr); err != nil {
		return Change{}, err
	}
	return changeBetween(start, end), nil
}

func (r *Reader) read(o Output) (*state, error) {
	if r.layout != nil {
		s, fits := r.layout.read(o.text)
		if !fits {
			return nil, unlikeCleanRuns(o)
		}
		return s, nil
	}
	if o.isEmpty() {
		return newState(), nil
	}
	if !o.isJSON {
		return nil, unlikeCleanRuns(o)
	}
	return readJSON(o.text), nil
}

func unlikeCleanRuns(o Output) error {
	return fmt.Errorf("its output is not of the form that it had in the clean runs: %.200q", o.text)
}
