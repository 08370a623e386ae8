package cells

import (
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// Search is one job's memory for listing neighbours.
type Search struct {
	candidates Candidates
	hits       grid.Hits
}

// Init makes room for the crowds of an ordinary flock. Denser ones make more.
func (s *Search) Init() {
	s.candidates.Init()
	s.fit(4096)
}

func (s *Search) fit(n int) {
	if n += grid.Lanes; n > len(s.hits.IDs) {
		growTile(&s.hits.Tile, n)
		s.hits.Distance2 = grown(s.hits.Distance2, n)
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
		s.fit(c.Len)
		if listing.ByRef {
			for i, slot := range c.Tile.IDs[:c.Len] {
				c.Tile.IDs[i] = int32(g.Refs[slot])
			}
		}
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

func (s *Search) list(g *Grid, slot int, probe *grid.Probe) (n int) {
	x, y, z := g.Points[0][slot], g.Points[1][slot], g.Points[2][slot]
	for i := range s.candidates.Batches {
		b := &s.candidates.Batches[i]
		probe.Center[0], probe.Center[1], probe.Center[2] = x-b.Shift[0], y-b.Shift[1], z-b.Shift[2]
		n = grid.Within(&s.hits, n, &s.candidates.Tile, b.Run, probe)
	}
	return n
}

// Found returns the n neighbours that were listed last.
func (s *Search) Found(n int) (ids []int32, offsets vec.Vec3s, distances2 []float32) {
	p := &s.hits.Points
	return s.hits.IDs[:n:n], vec.Vec3s{X: p[0][:n:n], Y: p[1][:n:n], Z: p[2][:n:n]}, s.hits.Distance2[:n:n]
}
