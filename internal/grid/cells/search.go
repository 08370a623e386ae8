package cells

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// Search is one job's memory for listing neighbours.
type Search struct {
	candidates Candidates
	tile       grid.Tile // the candidates, side by side
	hits       grid.Hits
}

// Init makes room for the crowds of an ordinary flock. Denser ones make more.
func (s *Search) Init() {
	s.candidates.Init()
	s.fit(4096)
}

func (s *Search) fit(n int) {
	if n += grid.Lanes; n > len(s.hits.IDs) {
		n *= 2
		for _, t := range []*grid.Tile{&s.tile, &s.hits.Tile} {
			for axis := range t.Points {
				t.Points[axis] = grow.Scratch(t.Points[axis], n)
			}
			t.IDs = grow.Scratch(t.IDs, n)
		}
		s.hits.Distance2 = grow.Scratch(s.hits.Distance2, n)
	}
}

// Listing says which neighbours [Search.Block] lists, and how it names points.
type Listing struct {
	Radius  float32
	ByRef   bool // a point's id is its Ref, and not its slot
	Forward bool // only those with a greater id, so that each pair comes once
}

// Block calls yield, until that returns false, with the id of each point of a block
// and the number of its neighbours, which [Search.Found] then returns.
func (s *Search) Block(g *Grid, block int, listing Listing, yield func(id, n int) bool) {
	c, probe := &s.candidates, grid.Probe{Radius2: listing.Radius * listing.Radius}
	for first, size := range g.Groups(block, block+1) {
		g.Collect(c, first, size, listing.Radius)
		s.fill(g, listing.ByRef)
		for slot := first; slot < first+size; slot++ {
			id := int32(slot)
			if listing.ByRef {
				id = int32(g.Refs[slot])
			}
			if probe.Skip(id, id); listing.Forward {
				probe.Skip(0, id)
			}
			if !yield(int(id), s.list(g, slot, &probe)) {
				return
			}
		}
	}
}

func (s *Search) fill(g *Grid, byRef bool) {
	c := &s.candidates
	s.fit(c.Len)
	xs, ys, zs := g.Points[0], g.Points[1][:len(g.Points[0])], g.Points[2][:len(g.Points[0])]
	for i := range c.Batches {
		b := &c.Batches[i]
		slots, dx, dy, dz := c.Slots[b.Lo:b.Hi], b.Other[0], b.Other[1], b.Other[2]
		x, y, z := s.tile.Points[0][b.Lo:][:len(slots)], s.tile.Points[1][b.Lo:][:len(slots)], s.tile.Points[2][b.Lo:][:len(slots)]
		for j, slot := range slots {
			x[j], y[j], z[j] = xs[slot]-dx, ys[slot]-dy, zs[slot]-dz
		}
	}
	if copy(s.tile.IDs, c.Slots[:c.Len]); byRef {
		for j, slot := range c.Slots[:c.Len] {
			s.tile.IDs[j] = int32(g.Refs[slot])
		}
	}
}

func (s *Search) list(g *Grid, slot int, probe *grid.Probe) (n int) {
	x, y, z := g.Points[0][slot], g.Points[1][slot], g.Points[2][slot]
	for i := range s.candidates.Batches {
		b := &s.candidates.Batches[i]
		probe.Center[0], probe.Center[1], probe.Center[2] = x-b.Own[0], y-b.Own[1], z-b.Own[2]
		n = grid.Within(&s.hits, n, &s.tile, b.Run, probe)
	}
	return n
}

// Found returns the n neighbours that were listed last.
func (s *Search) Found(n int) (ids []int32, offsets vec.Vec3s, distances2 []float32) {
	p := &s.hits.Points
	return s.hits.IDs[:n:n], vec.Vec3s{X: p[0][:n:n], Y: p[1][:n:n], Z: p[2][:n:n]}, s.hits.Distance2[:n:n]
}
