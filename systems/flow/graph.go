package flow

// The lattice is cut into tiles, each of which one job can search with no lock. A tile is kept with a halo: copies of
// the cells around it, which belong to other tiles. A place in that memory is a slot.
//
//	h h h h h h   h h h h h h
//	h · · · a b   a b · · · h      a is at home in the left tile, and b in the right
//	h · · · · h   h · · · · h
//	h h h h h h   h h h h h h
//
// Every neighbour of a cell is then at a fixed offset from its slot, and sides and seams need no code in the search.

import (
	"math/bits"
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/vec"
)

// These sides make tiles that fit the first or second level of cache.
const (
	flatTileSide  = 32
	solidTileSide = 16
)

// moveSet has a bit for each of a graph's moves.
type moveSet uint32

// inHalo stands in a slot's links for the fact that it is not its cell's home.
const inHalo moveSet = 1 << 31

// A move is a step to a neighbouring cell.
type move struct {
	offset     int32    // between their slots
	way        vec.Vec3 // with -1, 0 or 1 on each axis
	halfLength float32
	needs      moveSet // the moves whose cells must be open: itself, and those whose corners it would cut
}

// A graph is the cells of a lattice and the moves between them, laid out for a solver. All flows share it.
type graph struct {
	moves    []move
	straight [][2]int // for each axis that is not flat, the moves down and up it
	volume   int32    // the slots of a tile
	tiles    int

	cell  []int32   // by slot; -1 beyond the lattice
	home  []int32   // by cell: its slot
	cost  []float32 // by slot; infinity if it is blocked
	links []moveSet // by slot: the moves that it allows, or inHalo

	loading   []float32                        // the argument of the load under way
	loadTiles func(w *jobs.Worker, lo, hi int) // bound once, so that no step allocates
}

// An axis is how a lattice is cut along one.
type axis struct {
	cells, side int32
	halo        int32 // 1, or 0 if it is flat
	periodic    bool
}

func (a axis) tiles() int32 { return (a.cells + a.side - 1) / a.side }
func (a axis) slots() int32 { return a.side + 2*a.halo }

// cellAt returns the cell in one of a tile's slots, or -1, and whether that is its home.
func (a axis) cellAt(tile, slot int32) (cell int32, home bool) {
	first := tile * a.side
	end := min(first+a.side, a.cells)
	cell = first + slot - a.halo
	switch {
	case cell >= first && cell < end:
		return cell, true
	case cell <= end && a.periodic:
		return (cell + a.cells) % a.cells, false
	case cell <= end && cell < a.cells:
		return cell, false
	}
	return -1, false
}

func newGraph(l field.Lattice) *graph {
	side := int32(flatTileSide)
	if min(l.Cells.X, l.Cells.Y, l.Cells.Z) > 1 {
		side = solidTileSide
	}
	cut := func(cells int32) axis {
		return axis{cells: cells, side: min(side, cells), halo: min(cells-1, 1), periodic: l.Periodic}
	}
	x, y, z := cut(l.Cells.X), cut(l.Cells.Y), cut(l.Cells.Z)

	// The tiles form a lattice, and so do the slots of each.
	tiles := field.Lattice{Cells: field.Coords{X: x.tiles(), Y: y.tiles(), Z: z.tiles()}}
	slots := field.Lattice{Cells: field.Coords{X: x.slots(), Y: y.slots(), Z: z.slots()}}
	n := tiles.Len() * slots.Len()
	g := &graph{
		volume: int32(slots.Len()),
		tiles:  tiles.Len(),
		cell:   make([]int32, n),
		home:   make([]int32, l.Len()),
		cost:   slices.Repeat([]float32{infinity}, n), // with no links, to match
		links:  make([]moveSet, n),
	}
	for slot := range int32(n) {
		tile, within := tiles.Coords(slot/g.volume), slots.Coords(slot%g.volume)
		cellX, homeX := x.cellAt(tile.X, within.X)
		cellY, homeY := y.cellAt(tile.Y, within.Y)
		cellZ, homeZ := z.cellAt(tile.Z, within.Z)
		g.cell[slot] = -1
		if min(cellX, cellY, cellZ) >= 0 {
			g.cell[slot] = l.Index(field.Coords{X: cellX, Y: cellY, Z: cellZ})
		}
		if homeX && homeY && homeZ {
			g.home[g.cell[slot]] = slot
		} else {
			g.links[slot] = inHalo
		}
	}
	g.addMoves(l, slots)
	g.loadTiles = g.loadRange
	return g
}

func (g *graph) addMoves(l, slots field.Lattice) {
	around := field.Lattice{Cells: field.Coords{X: 3, Y: 3, Z: 3}}
	for i := range int32(around.Len()) {
		c := around.Coords(i)
		c = field.Coords{X: c.X - 1, Y: c.Y - 1, Z: c.Z - 1}
		way := vec.Vec3{X: float32(c.X), Y: float32(c.Y), Z: float32(c.Z)}
		if way != (vec.Vec3{}) && way.Mul(axesOf(l)) == way {
			g.moves = append(g.moves, move{offset: slots.Index(c), way: way, halfLength: way.Length() * l.CellSize / 2})
		}
	}
	for i := range g.moves {
		m := &g.moves[i]
		for j, part := range g.moves {
			if m.way.Mul(abs(part.way)) == part.way {
				m.needs |= 1 << j
			}
		}
		// The list is symmetric: the reverse of a move is as far from its other end.
		if reverse := len(g.moves) - 1 - i; m.way.LengthSquared() == 1 && i < reverse {
			g.straight = append(g.straight, [2]int{i, reverse})
		}
	}
}

// slotsOf returns the range of a tile's slots.
func (g *graph) slotsOf(tile int) (first, end int32) {
	first = int32(tile) * g.volume
	return first, first + g.volume
}

// load sets the cost of every cell, or with nil makes them all 1.
func (g *graph) load(w *jobs.Worker, costs []float32) {
	g.loading = costs
	w.For(g.tiles, g.loadTiles)
}

func (g *graph) loadRange(_ *jobs.Worker, lo, hi int) {
	for tile := lo; tile < hi; tile++ {
		first, end := g.slotsOf(tile)
		var wallsMoved bool
		for slot := first; slot < end; slot++ {
			wasBlocked := g.cost[slot] == infinity
			switch cell := g.cell[slot]; {
			case cell < 0:
				g.cost[slot] = infinity
			case g.loading == nil:
				g.cost[slot] = 1
			default:
				g.cost[slot] = g.loading[cell]
			}
			wallsMoved = wallsMoved || wasBlocked != (g.cost[slot] == infinity)
		}
		for slot := first; wallsMoved && slot < end; slot++ {
			if g.links[slot] != inHalo {
				g.links[slot] = g.allowed(slot)
			}
		}
	}
}

func (g *graph) everyMove() moveSet { return 1<<len(g.moves) - 1 }

func (g *graph) allowed(slot int32) moveSet {
	if g.cost[slot] == infinity {
		return 0
	}
	var closed moveSet
	for i := range g.moves {
		if g.cost[slot+g.moves[i].offset] == infinity {
			closed |= 1 << i
		}
	}
	links := g.everyMove()
	for i := 0; closed != 0 && i < len(g.moves); i++ {
		if g.moves[i].needs&closed != 0 {
			links &^= 1 << i
		}
	}
	return links
}

// first returns the lowest move of a set that is not empty.
func (g *graph) first(set moveSet) *move { return &g.moves[bits.TrailingZeros32(uint32(set))] }
