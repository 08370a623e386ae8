package flow

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/vec"
)

// View is the walls and the flows, as the last [Build] left them. A compiled rule can call its methods.
// A point beyond a lattice that is not periodic counts as in the nearest cell.
type View struct {
	field.Lattice
	cost     field.View
	depth    []float32 // by cell: how far it is to an open one, so 0 if it is open itself
	escape   []heading // by cell: the way there, or inTheOpen
	distance []float32 // by flow and then by cell
	heading  []heading // likewise; in a blocked cell it is the escape
}

// View returns the flows directly, for set-up, metrics and tools. It is valid until the world is restored or reset.
// While systems run it panics: a system uses [Flows.Read].
func (f *Flows) View() *View {
	return &View{
		Lattice:  f.lattice,
		cost:     *f.Cost.View(),
		depth:    f.depth.Get(),
		escape:   f.escape.Get(),
		distance: f.distance.Get(),
		heading:  f.heading.Get(),
	}
}

// Read declares that an access reads the flows. Call it during set-up, with a View that the system keeps: that view
// then shows the flows whenever the access runs, and must not be used at other times. It may be a part of a rule's env.
func (f *Flows) Read(a *soa.Access, view *View) {
	f.lend(a, view, soa.ReadSingleton[[]float32], soa.ReadSingleton[[]heading])
}

type declaration[T any] func(*soa.Access, soa.Singleton[[]T]) soa.Singleton[[]T]

func (f *Flows) lend(a *soa.Access, view *View, numbers declaration[float32], headings declaration[heading]) {
	view.Lattice = f.lattice
	f.Cost.Read(a, &view.cost)
	numbers(a, f.depth).Lend(&view.depth)
	numbers(a, f.distance).Lend(&view.distance)
	headings(a, f.escape).Lend(&view.escape)
	headings(a, f.heading).Lend(&view.heading)
}

// cellAt returns the index of a point's cell, and whether the point is really in it.
func (v *View) cellAt(p vec.Vec3) (index int32, inside bool) {
	if len(v.depth) != v.Len() {
		panic("flow: a view is used outside the system that declared it, or holds flows saved for another lattice")
	}
	c, inside := v.Locate(p)
	return v.Index(c), inside
}

// inFlow returns where a flow keeps a cell.
func (v *View) inFlow(flow uint8, cell int32) int32 {
	index := int32(flow)*int32(v.Len()) + cell
	if index >= int32(len(v.distance)) {
		panic("flow: there is no flow of that number; they count from 0, so raise the setting Flows")
	}
	return index
}

// Blocked reports whether a point is in a blocked cell.
func (v *View) Blocked(p vec.Vec3) bool {
	cell, _ := v.cellAt(p)
	return v.depth[cell] > 0
}

// Distance returns the cost of the cheapest path from a point's cell to a goal, or +Inf if there is none.
func (v *View) Distance(flow uint8, p vec.Vec3) float32 {
	cell, _ := v.cellAt(p)
	return v.distance[v.inFlow(flow, cell)]
}

// Direction returns the unit vector that leads from a point towards a goal. It is zero at one, and where there is no
// way to any. From a blocked cell it leads to the nearest open one, and from beyond the lattice back into it.
func (v *View) Direction(flow uint8, p vec.Vec3) vec.Vec3 {
	cell, inside := v.cellAt(p)
	if !inside {
		return v.inward(p)
	}
	return v.heading[v.inFlow(flow, cell)].direction()
}

// inward returns the direction from a point to the nearest cell.
func (v *View) inward(p vec.Vec3) vec.Vec3 {
	c, _ := v.Locate(p)
	return v.Center(c).Sub(p).Mul(v.axes()).Normalize()
}

func (v *View) axes() vec.Vec3 { return axesOf(v.Lattice) }

// axesOf returns 0 for each flat axis, and 1 for the others.
func axesOf(l field.Lattice) vec.Vec3 {
	return vec.Vec3{X: float32(min(l.Cells.X-1, 1)), Y: float32(min(l.Cells.Y-1, 1)), Z: float32(min(l.Cells.Z-1, 1))}
}
