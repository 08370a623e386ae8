package scene

import (
	"io"
	"strconv"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// flushSize is how many bytes a writer gathers before it passes them on.
const flushSize = 1 << 16

// A writer lays a file out with a line for each component, so that it diffs well. Its first error is kept in Err.
type writer struct {
	schemajson.Encoder
	out     io.Writer
	buffer  []byte // what has not gone to out yet
	closers []byte // the closing bracket of each object or array that is open, outermost first
	empty   bool   // the innermost object or array has nothing in it yet
}

// newWriter begins a file. Its outermost object stays open until the last call of close.
func newWriter(out io.Writer, assets schemajson.Assets, assetRoot string) *writer {
	w := &writer{Encoder: schemajson.Encoder{Assets: assets}, out: out}
	w.open('{', '}')
	w.textMember("format", formatName)
	w.key("version")
	w.buffer = strconv.AppendInt(w.buffer, version, 10)
	if assetRoot != "" && assetRoot != "." {
		w.textMember("asset_root", assetRoot)
	}
	return w
}

func (w *writer) open(opener, closer byte) {
	w.buffer = append(w.buffer, opener)
	w.closers = append(w.closers, closer)
	w.empty = true
}

// openObject begins a member that is an object.
func (w *writer) openObject(name string) {
	w.key(name)
	w.open('{', '}')
}

// openArray begins a member that is an array.
func (w *writer) openArray(name string) {
	w.key(name)
	w.open('[', ']')
}

// close ends the innermost object or array. Closing the outermost one ends the file.
func (w *writer) close() {
	depth := len(w.closers) - 1
	closer := w.closers[depth]
	w.closers = w.closers[:depth]
	if !w.empty {
		w.newLine()
	}
	w.buffer = append(w.buffer, closer)
	w.empty = false
	if depth == 0 {
		w.buffer = append(w.buffer, '\n')
	}
	if (depth == 0 || len(w.buffer) > flushSize) && w.Err == nil {
		_, w.Err = w.out.Write(w.buffer)
		w.buffer = w.buffer[:0]
	}
}

func (w *writer) newLine() {
	w.buffer = append(w.buffer, '\n')
	for range w.closers {
		w.buffer = append(w.buffer, ' ', ' ')
	}
}

// next starts the line of an element or a member.
func (w *writer) next() {
	if !w.empty {
		w.buffer = append(w.buffer, ',')
	}
	w.empty = false
	w.newLine()
}

func (w *writer) key(name string) {
	w.next()
	w.buffer = append(w.Text(w.buffer, name), ':', ' ')
}

func (w *writer) textMember(name, text string) {
	w.key(name)
	w.buffer = w.Text(w.buffer, text)
}

// member writes the value that an entity has for a field.
func (w *writer) member(name string, n *schemajson.Node, e soa.Entity) {
	w.key(name)
	w.buffer = w.Append(w.buffer, n, e)
}

// put writes a variable as a member.
func put[T any](w *writer, name string, value T) {
	w.member(name, schemajson.Of(name, &value), soa.Entity{})
}

// beginEntity leaves its components open, until endEntity. A parent of 0 means none.
func (w *writer) beginEntity(id uint64, name string, parent uint64) {
	w.next()
	w.open('{', '}')
	w.key("id")
	w.buffer = schemajson.AppendID(w.buffer, id)
	if name != "" {
		w.textMember("name", name)
	}
	if parent != 0 {
		w.key("parent")
		w.buffer = schemajson.AppendID(w.buffer, parent)
	}
	w.openObject("components")
}

func (w *writer) endEntity() {
	w.close()
	w.close()
}

// place writes the components that every importer gives an entity. The camera and the light may be nil.
func (w *writer) place(pose transform.Pose, camera *gfx.Camera, light *gfx.Light) {
	w.key("position")
	w.buffer = schemajson.AppendFloats(w.buffer, pose.Position.X, pose.Position.Y, pose.Position.Z)
	w.key("rotation")
	w.buffer = schemajson.AppendFloats(w.buffer, pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z, pose.Rotation.W)
	if pose.Scale != (vec.Vec3{X: 1, Y: 1, Z: 1}) {
		put(w, "scale", pose.Scale)
	}
	if camera != nil {
		put(w, "camera", *camera)
	}
	if light != nil {
		put(w, "light", *light)
	}
}
