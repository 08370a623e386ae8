//go:build editor

package editor

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/AllenDang/cimgui-go/imgui"
)

const keptLines = 500

// logLines is a handler that keeps the latest messages for the panel, and passes them on.
type logLines struct {
	next    slog.Handler
	mu      sync.Mutex
	records []slog.Record
	grown   bool
}

func (*logLines) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (l *logLines) WithAttrs([]slog.Attr) slog.Handler             { return l }
func (l *logLines) WithGroup(string) slog.Handler                  { return l }

func (l *logLines) Handle(ctx context.Context, r slog.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.records, l.grown = append(slices.Delete(l.records, 0, max(0, len(l.records)-keptLines)), r.Clone()), true
	return l.next.Handle(ctx, r)
}

func (l *logLines) show() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.records {
		paragraph(r.Time.Format("15:04:05  ")+r.Message, []uint32{ink, amber, red}[min(r.Level/slog.LevelWarn, 2)])
	}
	if l.grown {
		l.grown = false
		imgui.SetScrollHereYV(1)
	}
}
