package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
)

// This file says on which line of a saved state a mistake is.

func checkSyntax(text []byte) error {
	tokens := jsontext.NewDecoder(bytes.NewReader(text))
	refuse := func(offset int64, why any) error {
		return refusal.BadRequest.Errorf("The state is not valid JSON on line %d: %s.",
			lineAt(text, offset), refusal.Excerpt(fmt.Sprint(why)))
	}
	for values := 0; ; {
		_, err := tokens.ReadToken()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return refuse(syntax.ByteOffset, syntax.Err)
		}
		switch {
		case errors.Is(err, io.EOF) && values == 0:
			return refusal.BadRequest.Errorf("The state is empty.")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return refuse(int64(len(text)), err)
		case values > 0:
			return refuse(tokens.InputOffset(), "there is more after its end")
		case tokens.StackDepth() > stateDepth:
			return refusal.BadRequest.Errorf("The state is nested more deeply than the limit of %d levels, on line %d.",
				stateDepth, lineAt(text, tokens.InputOffset()))
		case tokens.StackDepth() == 0:
			values++
		}
	}
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
}

// withLines adds to each field of a refusal the line that it is on.
func withLines(err error, text []byte) error {
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok || refused.Fields == nil {
		return err
	}
	fields := slices.Clone(refused.Fields)
	for i, wrong := range fields {
		fields[i].Message = fmt.Sprintf("on line %d, %s", lineAt(text, offsetOf(text, wrong.Field)), wrong.Message)
	}
	return refusal.Invalid(fields...)
}

// offsetOf finds a dotted path in valid JSON, or else the nearest value around it.
func offsetOf(text []byte, path string) (offset int64) {
	tokens := jsontext.NewDecoder(bytes.NewReader(text))
	for step := range strings.SplitSeq(path, ".") {
		open, _ := tokens.ReadToken()
		kind := open.Kind()
		offset = tokens.InputOffset()
		if kind != '{' && kind != '[' {
			return offset
		}
		for i := 0; ; i++ {
			next := tokens.PeekKind()
			if next == '}' || next == ']' {
				return offset
			}
			name := strconv.Itoa(i)
			if kind == '{' {
				token, _ := tokens.ReadToken()
				name = token.String()
			}
			if name == step {
				break
			}
			_ = tokens.SkipValue()
		}
	}
	_, _ = tokens.ReadToken()
	return tokens.InputOffset()
}
