package flow

import (
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/vec"
)

// Slide returns a velocity less those of its components that would, within dt, take a point into a blocked cell,
// through one, or out of the lattice. So what meets a wall slides along it. A point that is in a wall already
// may go any way but deeper.
func (v *View) Slide(p, velocity vec.Vec3, dt float32) vec.Vec3 {
	cell, inside := v.cellAt(p)
	move := velocity.Scale(dt)
	if v.escape[cell] == inTheOpen && move.LengthSquared() < v.CellSize*v.CellSize/4 {
		return velocity
	}
	w := walker{at: p, depth: v.depth[cell], inside: inside}
	if v.Cells.X > 1 && !w.try(v, vec.Vec3{X: move.X}, move.X) {
		velocity.X = 0
	}
	if v.Cells.Y > 1 && !w.try(v, vec.Vec3{Y: move.Y}, move.Y) {
		velocity.Y = 0
	}
	if v.Cells.Z > 1 && !w.try(v, vec.Vec3{Z: move.Z}, move.Z) {
		velocity.Z = 0
	}
	return velocity
}

// A walker is a point that moves along one axis at a time, and so never slips between two walls that meet at a corner.
type walker struct {
	at     vec.Vec3
	depth  float32 // of its cell
	inside bool    // the lattice
}

// try makes a move along one axis if it is allowed. It looks at a point in every cell on the way.
func (w *walker) try(v *View, move vec.Vec3, length float32) bool {
	pieces := vec.Floor(vec.Abs(length)/v.CellSize) + 1
	if !(pieces < field.MaxCells) { // or NaN
		return false
	}
	next := *w
	for piece := float32(1); piece <= pieces; piece++ {
		next.at = w.at.Add(move.Scale(piece / pieces))
		cell, inside := v.cellAt(next.at)
		depth := v.depth[cell]
		if depth > next.depth || next.inside && !inside {
			return false
		}
		next.depth = depth
		next.inside = inside
	}
	*w = next
	return true
}

// LineOfSight reports whether the straight line between two points crosses no blocked cell, as for a shot. It takes
// time for each cell on the line. The cells of both ends count, so a tower must look from beyond its walls.
func (v *View) LineOfSight(from, to vec.Vec3) bool {
	if to.X < from.X || to.X == from.X && (to.Y < from.Y || to.Y == from.Y && to.Z < from.Z) {
		from, to = to, from // so that a line through a corner is the same from both ends
	}
	// This is the traversal of Amanatides and Woo, in units of cells.
	start := from.Sub(v.Origin).Mul(v.axes())
	end := to.Sub(v.Origin).Mul(v.axes())
	x := newCrossings(start.X/v.CellSize, end.X/v.CellSize)
	y := newCrossings(start.Y/v.CellSize, end.Y/v.CellSize)
	z := newCrossings(start.Z/v.CellSize, end.Z/v.CellSize)
	left := x.left + y.left + z.left
	if !(left < field.MaxCells) { // or NaN
		return false
	}
	for ; left >= 0; left-- {
		if v.Blocked(v.Origin.Add(vec.Vec3{X: x.center, Y: y.center, Z: z.center}.Scale(v.CellSize))) {
			return false
		}
		switch {
		case x.next <= min(y.next, z.next):
			x.cross()
		case y.next <= z.next:
			y.cross()
		default:
			z.cross()
		}
	}
	return true
}

// crossings are where a line passes from cell to cell along one axis, as shares of its length.
type crossings struct {
	center      float32 // of the cell that it is in
	step, left  float32 // 1 or -1, and how many more of those it takes
	next, every float32
}

// never is a share of a line's length that lies beyond its end.
const never = 2

func newCrossings(from, to float32) crossings {
	first := vec.Floor(from)
	c := crossings{center: first + 0.5, step: 1, left: vec.Abs(vec.Floor(to) - first), every: 1 / vec.Abs(to-from)}
	gap := first + 1 - from
	if to < from {
		c.step = -1
		gap = from - first
	}
	c.next = gap / vec.Abs(to-from)
	if c.left == 0 {
		c.next = never
	}
	return c
}

func (c *crossings) cross() {
	c.center += c.step
	c.left--
	c.next += c.every
	if c.left <= 0 {
		c.next = never
	}
}
