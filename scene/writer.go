package scene

import (
	"fmt"
	"io"

	"github.com/skein/skein/internal/format/codec"
	"github.com/skein/skein/internal/format/strict"
	"github.com/skein/skein/soa"
)

// A writer lays a file out with a line for each component, so that it diffs well.
type writer struct {
	codec.Encoder
	out     io.Writer
	b       []byte
	closers []byte
	empty   bool // the innermost object or array has nothing in it yet
}

func newWriter(out io.Writer, assets codec.Assets, assetRoot string) *writer {
	w := &writer{Encoder: codec.Encoder{Assets: assets}, out: out}
	w.open('{')
	w.key("format")
	w.b = w.Text(w.b, formatName)
	w.key("version")
	if w.b = fmt.Append(w.b, version); assetRoot != "" && assetRoot != "." {
		w.key("asset_root")
		w.b = w.Text(w.b, assetRoot)
	}
	return w
}

func (w *writer) open(bracket byte) {
	w.b, w.closers, w.empty = append(w.b, bracket), append(w.closers, bracket+2), true // as '[' + 2 is ']'
}

func (w *writer) newLine() {
	w.b = append(w.b, '\n')
	for range w.closers {
		w.b = append(w.b, ' ', ' ')
	}
}

func (w *writer) next() {
	if !w.empty {
		w.b = append(w.b, ',')
	}
	w.empty = false
	w.newLine()
}

func (w *writer) key(name string) {
	w.next()
	w.b = append(w.Text(w.b, name), ':', ' ')
}

func (w *writer) close() {
	last := len(w.closers) - 1
	closer := w.closers[last]
	if w.closers = w.closers[:last]; !w.empty {
		w.newLine()
	}
	w.b, w.empty = append(w.b, closer), false
	if last == 0 {
		w.b = append(w.b, '\n')
	}
	if (last == 0 || len(w.b) > 1<<16) && w.Err == nil {
		_, w.Err = w.out.Write(w.b)
		w.b = w.b[:0]
	}
}

func (w *writer) section(name string, bracket byte) {
	w.key(name)
	w.open(bracket)
}

// beginEntity leaves its components open, until endEntity.
func (w *writer) beginEntity(id uint64, name string, parent uint64) {
	w.next()
	w.open('{')
	w.key("id")
	if w.b = codec.AppendID(w.b, id); name != "" {
		w.key("name")
		w.b = w.Text(w.b, name)
	}
	if parent != 0 {
		w.key("parent")
		w.b = codec.AppendID(w.b, parent)
	}
	w.section("components", '{')
}

func (w *writer) endEntity() {
	w.close()
	w.close()
}

func (w *writer) member(name string, n *codec.Node, e soa.Entity) {
	w.key(name)
	w.b = w.Append(w.b, n, e)
}

// unknown writes the members of an object that was kept, but for those that are taken.
func (w *writer) unknown(object string, taken func(key string) bool) {
	r := strict.NewReader("what was kept of unknown components", []byte(object))
	r.Object(func(key []byte) {
		if value := r.Skip(); !taken(string(key)) {
			w.key(string(key))
			w.b = append(w.b, value...)
		}
	})
	if w.Err == nil {
		w.Err = r.End()
	}
}

// put writes a variable as a member.
func put[T any](w *writer, name string, value T) {
	w.member(name, codec.Of(name, &value), soa.Entity{})
}
