package field

import (
	"fmt"
	"math"

	"github.com/skein/skein/vec"
)

// MaxCells is the most cells that a lattice can have: 4,096 squared, or 256 cubed.
const MaxCells = 1 << 24

// Coords are a whole number for each axis: the place of a cell, counted from 0, or the size of a lattice in cells.
type Coords struct{ X, Y, Z int32 }

// Lattice divides a box into equal cubes. An axis with a single cell is flat: that cell covers all of it. So
// Coords{X: 200, Z: 100} is a ground, whose cells reach up and down without end.
type Lattice struct {
	Origin   vec.Vec3 // the lowest corner
	CellSize float32  // the default is 1
	Cells    Coords   // along each axis; 0 means 1
	Periodic bool     // each side joins the opposite one
}

// Check returns an error if the lattice cannot be used, as when it has over [MaxCells] cells. [New] panics for such a
// lattice, so check first if it comes from a file or a flag.
func (l Lattice) Check() error {
	n := l.counts()
	switch {
	case min(l.Cells.X, l.Cells.Y, l.Cells.Z) < 0:
		return fmt.Errorf("a lattice cannot have %d by %d by %d cells", l.Cells.X, l.Cells.Y, l.Cells.Z)
	case float64(n.X)*float64(n.Y)*float64(n.Z) > MaxCells:
		return fmt.Errorf("a lattice of %d by %d by %d cells is over the limit of %d; use larger cells",
			n.X, n.Y, n.Z, MaxCells)
	case !(l.side() >= 1e-15 && l.side() <= 1e15): // NaN is outside
		return fmt.Errorf("the cell size of a lattice must be from 1e-15 to 1e15, not %v", l.CellSize)
	case !(max(vec.Abs(l.Origin.X), vec.Abs(l.Origin.Y), vec.Abs(l.Origin.Z)) <= math.MaxFloat32):
		return fmt.Errorf("the origin of a lattice must be finite, not %v", l.Origin)
	}
	return nil
}

func (l Lattice) side() float32 {
	if l.CellSize == 0 {
		return 1
	}
	return l.CellSize
}

func (l Lattice) counts() Coords {
	return Coords{X: max(l.Cells.X, 1), Y: max(l.Cells.Y, 1), Z: max(l.Cells.Z, 1)}
}

// WithDefaults returns the lattice with a zero CellSize, and each zero in Cells, set to 1. The lattice of a [View] is
// like that already.
func (l Lattice) WithDefaults() Lattice {
	l.CellSize = l.side()
	l.Cells = l.counts()
	return l
}

// Len returns the number of cells.
func (l Lattice) Len() int {
	n := l.counts()
	return int(n.X * n.Y * n.Z)
}

// Index returns where a cell's value is kept. X varies fastest, and then Y.
func (l Lattice) Index(c Coords) int32 {
	n := l.counts()
	return c.X + n.X*(c.Y+n.Y*c.Z)
}

// Coords undoes [Lattice.Index].
func (l Lattice) Coords(index int32) Coords {
	n := l.counts()
	return Coords{X: index % n.X, Y: index / n.X % n.Y, Z: index / (n.X * n.Y)}
}

// Center returns the middle of a cell. On a flat axis that is level with the origin.
func (l Lattice) Center(c Coords) vec.Vec3 {
	n := l.counts()
	inCells := vec.Vec3{X: middle(c.X, n.X), Y: middle(c.Y, n.Y), Z: middle(c.Z, n.Z)}
	return l.Origin.Add(inCells.Scale(l.side()))
}

func middle(cell, count int32) float32 {
	if count == 1 {
		return 0
	}
	return float32(cell) + 0.5
}

// Locate returns the cell of a point, and whether the point is really in it. For one beyond the lattice, it returns
// the nearest cell and false.
func (l Lattice) Locate(p vec.Vec3) (c Coords, inside bool) {
	n, side := l.counts(), l.side()
	p = p.Sub(l.Origin)
	inCells := vec.Vec3{X: p.X / side, Y: p.Y / side, Z: p.Z / side}
	if l.Periodic {
		inCells.X = wrap(vec.Floor(inCells.X), n.X)
		inCells.Y = wrap(vec.Floor(inCells.Y), n.Y)
		inCells.Z = wrap(vec.Floor(inCells.Z), n.Z)
	}
	x, insideX := locate(inCells.X, n.X)
	y, insideY := locate(inCells.Y, n.Y)
	z, insideZ := locate(inCells.Z, n.Z)
	return Coords{X: x, Y: y, Z: z}, insideX && insideY && insideZ
}

// locate is Locate on one axis. NaN gives the first cell.
func locate(inCells float32, count int32) (cell int32, inside bool) {
	switch {
	case count == 1:
		return 0, true
	case inCells >= float32(count):
		return count - 1, false
	case inCells >= 0:
		return int32(inCells), true
	}
	return 0, false
}

// wrap brings a whole number into a period. Unlike vec.Wrap, it never leaves a rule's vector code.
func wrap(whole float32, count int32) float32 {
	period := float32(count)
	return whole - float32(period*vec.Floor(whole/period))
}

// clamp returns the nearest cell to a whole number.
func clamp(whole float32, count int32) int32 {
	cell, _ := locate(whole, count)
	return cell
}
