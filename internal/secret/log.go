package secret

import (
	"context"
	"log/slog"
)

// Logger returns a logger that passes its messages, texts and errors through [Hide].
func Logger(logger *slog.Logger) *slog.Logger {
	if _, ok := logger.Handler().(hidingHandler); ok {
		return logger
	}
	return slog.New(hidingHandler{logger.Handler()})
}

type hidingHandler struct{ slog.Handler }

func (h hidingHandler) Handle(ctx context.Context, record slog.Record) error {
	hidden := slog.NewRecord(record.Time, record.Level, Hide(record.Message), record.PC)
	for attr := range record.Attrs {
		hidden.AddAttrs(hideAttr(attr))
	}
	return h.Handler.Handle(ctx, hidden)
}

func (h hidingHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	hidden := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		hidden[i] = hideAttr(attr)
	}
	return hidingHandler{h.Handler.WithAttrs(hidden)}
}

func (h hidingHandler) WithGroup(name string) slog.Handler {
	return hidingHandler{h.Handler.WithGroup(name)}
}

func hideAttr(attr slog.Attr) slog.Attr {
	switch attr.Value.Kind() {
	case slog.KindString, slog.KindAny:
		return slog.String(attr.Key, Hide(attr.Value.String()))
	default:
		return attr
	}
}
