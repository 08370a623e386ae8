package field

import (
	"fmt"
	"slices"

	"github.com/skein/skein/soa"
)

// Field is a float32 for each cell of a lattice. It is a singleton of its world.
type Field struct {
	lattice Lattice // with its defaults filled in
	values  soa.Singleton[[]float32]
}

// New registers a field whose cells all start with one value. It panics if the name is taken, or if
// [Lattice.Check] fails.
func New(w *soa.World, name string, lattice Lattice, initial float32) Field {
	if err := lattice.Check(); err != nil {
		panic(fmt.Sprintf("field %q: %v", name, err))
	}
	if _, taken := w.Schema(name); taken {
		panic(fmt.Sprintf("field %q: the world has that name already; choose another", name))
	}
	values := slices.Repeat([]float32{initial}, lattice.Len())
	return Field{lattice: lattice.WithDefaults(), values: soa.NewSingleton(w, name, values, soa.Hidden)}
}

// Schema describes the field's singleton, and can hash it.
func (f Field) Schema() soa.Schema { return f.values.Schema() }

// View returns the field directly, for set-up, metrics and tools. It is valid until the world is restored or reset.
// While systems run it panics: a system uses [Field.Read] or [Field.Write].
func (f Field) View() *View { return &View{Lattice: f.lattice, Values: f.values.Get()} }

// Read declares that an access reads the field. Call it during set-up, with a View that the system keeps: that view
// then has the field's values whenever the access runs, and none at other times. It may be a part of a rule's env.
func (f Field) Read(a *soa.Access, view *View) {
	view.Lattice = f.lattice
	soa.ReadSingleton(a, f.values).Lend(&view.Values)
}

// Write is [Field.Read] for an access that also changes values. No two of its jobs may use a cell that one of them
// changes; for entities that add to the field, there is [Field.Deposit].
func (f Field) Write(a *soa.Access, view *View) {
	view.Lattice = f.lattice
	soa.WriteSingleton(a, f.values).Lend(&view.Values)
}
