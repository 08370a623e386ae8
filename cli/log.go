package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
)

// logHandler writes a line for each record, for people. It holds warnings back until
// release is called, so that bad input gives one message.
type logHandler struct {
	*logSink
	group string
	attrs []slog.Attr
}

type logSink struct {
	session  *session
	mu       sync.Mutex
	held     []string
	released bool

	holdsInfo bool // messages below warnings are held back too
}

func (s *session) newLog() logHandler { return logHandler{logSink: &logSink{session: s}} }

func (logHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (h logHandler) WithGroup(name string) slog.Handler {
	h.group += name + "."
	return h
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Clip(h.attrs)
	for _, a := range attrs {
		h.attrs = append(h.attrs, slog.Attr{Key: h.group + a.Key, Value: a.Value})
	}
	return h
}

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	line := h.session.Name + ": " + map[slog.Level]string{slog.LevelWarn: "warning: ", slog.LevelError: "error: "}[r.Level] + r.Message
	for _, a := range h.attrs {
		line += " " + a.String()
	}
	r.Attrs(func(a slog.Attr) bool {
		line += " " + h.group + a.String()
		return true
	})
	h.mu.Lock()
	defer h.mu.Unlock()
	holds := r.Level == slog.LevelWarn || h.holdsInfo && r.Level < slog.LevelWarn
	if holds && !h.released {
		h.held = append(h.held, line)
	} else {
		fmt.Fprintln(h.session.stderr, line)
	}
	return nil
}

func (s *logSink) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range s.held {
		fmt.Fprintln(s.session.stderr, line)
	}
	s.held, s.released = nil, true
}
